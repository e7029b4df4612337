# A CASE that gives NULL is in no list, although its only other value is.
statement
CREATE TABLE days (d DATE);
INSERT INTO days VALUES (DATE '2023-12-31'), (DATE '2023-12-30')

query
SELECT COUNT(*) FROM days WHERE CASE WHEN d <= DATE '2000-02-29' THEN '007' END IN ('2', '007')
----
0

query
SELECT d, CASE WHEN d < DATE '2023-12-31' THEN '007' END IN ('2', '007') FROM days
----
2023-12-30 | true
2023-12-31 | NULL
