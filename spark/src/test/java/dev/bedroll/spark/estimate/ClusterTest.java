package dev.bedroll.spark.estimate;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.spark.SparkConf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterTest {
    @ParameterizedTest
    @CsvSource({
        "executor.cores=4, 6",
        "executor.cores=4 executor.instances=10, 40",
        "executor.cores=4 executor.instances=10 task.cpus=2, 20",
        "cores.max=64, 64",
        "executor.cores=4 dynamicAllocation.enabled=true dynamicAllocation.maxExecutors=25, 100",
        "executor.cores=4 dynamicAllocation.enabled=true, 200"
    })
    void countsTheCoresAskedForWhileSixAreUp(String settings, int expected) {
        SparkConf conf = new SparkConf(false);
        for (String setting : settings.split(" ")) {
            conf.set("spark." + setting.split("=")[0], setting.split("=")[1]);
        }

        assertThat(Cluster.slots(conf, 6, 200)).isEqualTo(expected);
    }
}
