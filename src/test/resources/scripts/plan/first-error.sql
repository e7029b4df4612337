# Local steps share a transaction. Whichever reports first, the error is the one that aborted it.
site db postgres

at db
CREATE TABLE big AS SELECT i AS id FROM generate_series(1, 50000) i;
CREATE INDEX ON big (id);
ANALYZE

statement
CREATE TABLE few AS SELECT n FROM generate_series(1, 9) g (n)

error 21000
SELECT COUNT(*) FROM few JOIN big@db ON id = n WHERE n > (SELECT n FROM few)
UNION ALL SELECT COUNT(*) FROM few JOIN big@db ON id = n WHERE n > 2
UNION ALL SELECT COUNT(*) FROM few JOIN big@db ON id = n WHERE n > 3
UNION ALL SELECT COUNT(*) FROM few JOIN big@db ON id = n WHERE n > 4
----
more than one row
