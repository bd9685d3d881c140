-- The alerts that came within ten minutes of a deploy.
SELECT d.release, a.alert
FROM 'data/deploys.csv' d JOIN 'data/alerts.csv' a ON a.at BETWEEN d.at AND d.at + INTERVAL 10 MINUTES
ORDER BY d.release;
