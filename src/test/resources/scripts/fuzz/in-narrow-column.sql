# MariaDB took a value that does not fit the subquery's column to be absent, although the subquery has a NULL.
site there mariadb|h2|sqlite|postgres

at there
CREATE TABLE narrow (n SMALLINT, d DECIMAL(3,1), s VARCHAR(2));
CREATE INDEX narrow_n ON narrow (n);
INSERT INTO narrow VALUES (NULL, NULL, NULL), (32767, 99.9, 'ab');
CREATE TABLE wide (n INT, d DECIMAL(10,1), s VARCHAR(20));
INSERT INTO wide VALUES (100000, 1000, 'abcdefghijklmnop'), (32767, 99.9, 'ab'), (5, 5, 'x')

query
SELECT n, n IN (SELECT n FROM narrow@there), d IN (SELECT d FROM narrow@there GROUP BY d), s IN (SELECT s FROM narrow@there),
  n IN (SELECT n FROM narrow@there WHERE n > 0)
FROM wide@there
----
100000 | NULL | NULL | NULL | false
32767 | true | true | true | true
5 | NULL | NULL | NULL | false
---- plan
fully remote statement

query
SELECT n FROM wide@there WHERE n NOT IN (SELECT n FROM narrow@there)
----

# It did the same for the NULL that an aggregate of no rows gives.
query
SELECT n FROM wide@there WHERE DATE '9999-12-31' NOT IN (SELECT MIN(DATE '0001-01-01') FROM narrow@there WHERE false)
----

query
SELECT n FROM wide@there
WHERE DATE '0001-01-01' IN (SELECT MIN(DATE '0001-01-01') FROM narrow@there WHERE false)
  OR n IN (SELECT MAX(5) FROM narrow@there WHERE false)
----

query
SELECT n FROM wide@there WHERE n IN (SELECT MAX(5) FROM narrow@there WHERE false)
----

query
SELECT n, (SELECT MIN(DATE '0001-01-01') FROM narrow@there WHERE false), 0 IN (SELECT COUNT(*) FROM narrow@there WHERE false)
FROM wide@there WHERE n = 5 AND 0 IN (SELECT COUNT(*) FROM narrow@there WHERE false)
----
5 | NULL | true
