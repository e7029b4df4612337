-- H2: 20,000 customers in 200 cities.
CREATE TABLE customers (
  id INTEGER PRIMARY KEY, name VARCHAR(40) NOT NULL, city VARCHAR(20) NOT NULL, segment VARCHAR(10) NOT NULL);
INSERT INTO customers
SELECT x, 'Customer ' || x, 'City ' || MOD(x * 7, 200),
       CASE MOD(x, 3) WHEN 0 THEN 'retail' WHEN 1 THEN 'trade' ELSE 'public' END
FROM SYSTEM_RANGE(1, 20000);
ANALYZE;
