-- SQLite: a parcel for every second order.
CREATE TABLE parcels (order_id INTEGER PRIMARY KEY, carrier TEXT NOT NULL, grams INTEGER NOT NULL);
WITH RECURSIVE numbers (n) AS (SELECT 2 UNION ALL SELECT n + 2 FROM numbers WHERE n < 400000)
INSERT INTO parcels
SELECT n, CASE n % 3 WHEN 0 THEN 'road' WHEN 1 THEN 'rail' ELSE 'air' END, 100 + n * 37 % 9000
FROM numbers;
ANALYZE;
