# A calendar of fifty years here, and sales there that fill a hundred of its days.
site shop postgres

at shop
CREATE TABLE sales AS
  SELECT 9000 + i % 100 AS day, i % 997 AS client, CASE WHEN i % 100 > 0 THEN 1.25 END::numeric(7, 2) AS amount
  FROM generate_series(1, 50000) i;
CREATE TABLE refunds AS SELECT * FROM sales WHERE client % 2 = 0;
CREATE TABLE complaints AS SELECT * FROM sales WHERE client % 3 = 0;
ANALYZE

statement
ALTER DATABASE LINK shop WITH (latency = '20ms', bandwidth = '10Mbit/s');
CREATE TABLE calendar (day INTEGER PRIMARY KEY, week INTEGER, weekday INTEGER);
INSERT INTO calendar SELECT n, FLOOR(n / 7), MOD(n, 7) FROM generate_series(0, 18000) g (n);
CREATE TABLE clients AS SELECT CAST(n AS INTEGER) AS id FROM generate_series(0, 119) g (n)

# A few weeks of the calendar are a good part of the sales, which are worth summing first.
query
SELECT weekday, COUNT(*) FROM sales@shop s JOIN calendar c ON c.day = s.day
WHERE week IN (1287, 1288, 1289) AND weekday < 2 GROUP BY weekday
----
0 | 1500
1 | 1500
---- remote
shop: ...count(*)...GROUP BY...

# A pivot: the amounts are summed there, and chosen here.
query
SELECT SUM(CASE WHEN weekday = 5 THEN amount END), SUM(CASE WHEN c.day = 9000 THEN amount END),
  SUM(CASE WHEN weekday = 1 THEN amount WHEN weekday = 2 THEN weekday ELSE 0 END),
  SUM(CASE WHEN weekday > 6 THEN 1 / (weekday - weekday) ELSE amount END) FILTER (WHERE weekday = 0)
FROM sales@shop s JOIN calendar c ON c.day = s.day
----
8750.00 | NULL | 22750.00 | 8750.000000000000
---- remote
shop: ...sum(...GROUP BY...

query
SELECT SUM(CASE WHEN weekday = 5 THEN amount ELSE 1 END)
FROM calendar c LEFT JOIN sales@shop s ON c.day = s.day WHERE c.day BETWEEN 8990 AND 9007
----
3634.00

# PostgreSQL would expect one shipped row to pass the first test, and scan the next table for each.
query
SELECT COUNT(*) FROM clients
WHERE NOT EXISTS (SELECT 1 FROM refunds@shop WHERE client = id)
  AND NOT EXISTS (SELECT 1 FROM complaints@shop WHERE client = id)
----
40
---- not plan
NOT EXISTS...NOT EXISTS
