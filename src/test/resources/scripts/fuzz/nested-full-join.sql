# A FULL JOIN on the right of an inner join must keep its parentheses.
site there postgres|sqlite|duckdb|h2

at there
CREATE TABLE nought (id INT);
CREATE TABLE one (id INT);
INSERT INTO one VALUES (4)

query
SELECT COUNT(*) FROM nought@there a CROSS JOIN (nought@there b FULL JOIN one@there c ON b.id = c.id)
----
0

query
SELECT a.id, c.id FROM one@there a CROSS JOIN (nought@there b FULL JOIN one@there c ON b.id = c.id)
----
4 | 4
