-- The reads that touch each gene. Intervals are half-open, so the read at 5000 misses alpha.
SELECT g.name, count(r.start) AS reads
FROM 'data/genes.bed' g LEFT JOIN 'data/reads.bed' r ON g.interval INTERSECTS r.interval
GROUP BY g.name ORDER BY g.name;
