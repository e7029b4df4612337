# H2 prints a derived table and parses it again, and an empty constant must survive that.
site there h2

at there
CREATE TABLE t (folded VARCHAR_IGNORECASE(20), padded CHAR(3), long CLOB, fixed BINARY(1), bytes VARBINARY(3));
INSERT INTO t VALUES ('', '', '', X'00', X''), ('a', 'a', 'a', X'61', X'61')

query
SELECT folded, COUNT(*) FROM t@there WHERE folded = '' AND padded = '' AND long = '' GROUP BY folded
----
'' | 1

query
SELECT folded, COUNT(*) FROM t@there WHERE folded IN ('', 'A') AND bytes = X'' AND fixed <> X'' GROUP BY folded
----
'' | 1

query
SELECT folded, COUNT(*) FROM t@there WHERE fixed = X'' OR folded LIKE '' GROUP BY folded
----
'' | 1
