package dev.bedroll.spark.footer;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gets the footers of one scan's files, from the cache or else from the file system. */
final class FooterLoader {
    private static final Logger LOG = LoggerFactory.getLogger(FooterLoader.class);

    private final FooterCache cache;
    private final Supplier<Configuration> newConfiguration;
    private final boolean caseSensitive;
    private @Nullable Configuration configuration;

    /** A configuration is slow to build, so it is asked for at most once, and only when a file must be read. */
    FooterLoader(FooterCache cache, Supplier<Configuration> newConfiguration, boolean caseSensitive) {
        this.cache = cache;
        this.newConfiguration = newConfiguration;
        this.caseSensitive = caseSensitive;
    }

    /** The summary of each file's footer, in order; empty where the footer is unreadable. */
    <T> List<Optional<T>> load(List<FileStatus> files, Function<FileFooter, T> summary) {
        List<Optional<T>> results = new ArrayList<>(Collections.nCopies(files.size(), Optional.empty()));
        List<Integer> missing = new ArrayList<>();
        for (int i = 0; i < files.size(); i++) {
            FooterCache.Entry entry = cache.get(files.get(i));
            if (entry == null) {
                missing.add(i);
            } else {
                results.set(i, view(files.get(i), entry.footer()).map(summary));
            }
        }
        if (!missing.isEmpty()) {
            Configuration conf = configuration();
            FooterParser parser = new FooterParser();
            List<Optional<T>> read = Parallel.map(
                    missing,
                    i -> view(files.get(i), read(files.get(i), conf, parser)).map(summary));
            for (int i = 0; i < missing.size(); i++) {
                results.set(missing.get(i), read.get(i));
            }
        }
        return results;
    }

    /** The mean width of a dictionary entry, by leaf. Read on first use, and kept with the footer. */
    Map<Field, Double> dictionaryWidths(FileFooter file) {
        Map<Field, Double> widths = file.shared().dictionaryWidths();
        if (widths == null) {
            Configuration conf = configuration();
            widths = Parallel.map(List.of(file), only -> readDictionaryWidths(only, conf))
                    .get(0);
            file.shared().rememberDictionaryWidths(widths);
        }
        return widths;
    }

    boolean areAsListed(List<FileStatus> files) {
        Configuration conf = configuration();
        return !Parallel.map(files, file -> isAsListed(file, conf)).contains(false);
    }

    private static boolean isAsListed(FileStatus listed, Configuration conf) {
        try {
            FileStatus now = listed.getPath().getFileSystem(conf).getFileStatus(listed.getPath());
            return now.getLen() == listed.getLen() && now.getModificationTime() == listed.getModificationTime();
        } catch (IOException | RuntimeException e) {
            LOG.debug("Could not look at {}", listed.getPath(), e);
            return false;
        }
    }

    private Optional<FileFooter> view(FileStatus file, @Nullable Footer footer) {
        return footer == null ? Optional.empty() : Optional.of(new FileFooter(file, footer, caseSensitive));
    }

    private @Nullable Footer read(FileStatus file, Configuration conf, FooterParser parser) {
        Footer footer = null;
        try {
            footer = parser.parse(FileReads.footerBytes(file, conf));
        } catch (BadFooterException e) {
            LOG.debug("{} has no usable footer", file.getPath(), e);
        } catch (IOException | RuntimeException e) {
            // Not cached: it may pass, or be this session's lack of credentials.
            LOG.debug("Could not read the footer of {}", file.getPath(), e);
            return null;
        }
        cache.put(file, new FooterCache.Entry(footer));
        return footer;
    }

    private static Map<Field, Double> readDictionaryWidths(FileFooter file, Configuration conf) {
        try {
            return FileReads.dictionaryWidths(file.file(), file.shared(), conf);
        } catch (IOException | RuntimeException e) {
            LOG.debug("Could not read the dictionary headers of {}", file.file().getPath(), e);
            return Map.of();
        }
    }

    private synchronized Configuration configuration() {
        if (configuration == null) {
            configuration = newConfiguration.get();
        }
        return configuration;
    }
}
