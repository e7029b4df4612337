# H2 guessed an endless order for a join of many tables; MariaDB and SQLite refuse one past their limits.
site there mariadb|sqlite|h2

at there
CREATE TABLE ring (id INT PRIMARY KEY, nx INT);
INSERT INTO ring VALUES (1, 2), (2, 3), (3, 4), (4, 5), (5, 6), (6, 7), (7, 8), (8, 1)

statement
CREATE SYNONYM t FOR ring@there

query
SELECT COUNT(*) FROM t a0, t a2, t a4, t a6, t a8, t a10, t a12, t a14, t a16, t a18, t a1, t a3, t a5, t a7, t a9,
t a11, t a13, t a15, t a17, t a19 WHERE a0.nx = a1.id AND a1.nx = a2.id AND a2.nx = a3.id AND a3.nx = a4.id
AND a4.nx = a5.id AND a5.nx = a6.id AND a6.nx = a7.id AND a7.nx = a8.id AND a8.nx = a9.id AND
a9.nx = a10.id AND a10.nx = a11.id AND a11.nx = a12.id AND a12.nx = a13.id AND a13.nx = a14.id AND
a14.nx = a15.id AND a15.nx = a16.id AND a16.nx = a17.id AND a17.nx = a18.id AND a18.nx = a19.id
----
8

query pushdown=on
SELECT COUNT(*) FROM t a0, t a2, t a4, t a6, t a8, t a10, t a12, t a14, t a16, t a18, t a20, t a22, t a24, t a26,
t a28, t a30, t a32, t a34, t a36, t a38, t a40, t a42, t a44, t a46, t a48, t a50, t a52, t a54, t a56, t a58, t a60,
t a62, t a64, t a1, t a3, t a5, t a7, t a9, t a11, t a13, t a15, t a17, t a19, t a21, t a23, t a25, t a27, t a29,
t a31, t a33, t a35, t a37, t a39, t a41, t a43, t a45, t a47, t a49, t a51, t a53, t a55, t a57, t a59, t a61, t a63,
t a65 WHERE a0.nx = a1.id AND a1.nx = a2.id AND a2.nx = a3.id AND a3.nx = a4.id AND a4.nx = a5.id AND
a5.nx = a6.id AND a6.nx = a7.id AND a7.nx = a8.id AND a8.nx = a9.id AND a9.nx = a10.id AND a10.nx = a11.id
AND a11.nx = a12.id AND a12.nx = a13.id AND a13.nx = a14.id AND a14.nx = a15.id AND a15.nx = a16.id AND
a16.nx = a17.id AND a17.nx = a18.id AND a18.nx = a19.id AND a19.nx = a20.id AND a20.nx = a21.id AND
a21.nx = a22.id AND a22.nx = a23.id AND a23.nx = a24.id AND a24.nx = a25.id AND a25.nx = a26.id AND
a26.nx = a27.id AND a27.nx = a28.id AND a28.nx = a29.id AND a29.nx = a30.id AND a30.nx = a31.id AND
a31.nx = a32.id AND a32.nx = a33.id AND a33.nx = a34.id AND a34.nx = a35.id AND a35.nx = a36.id AND
a36.nx = a37.id AND a37.nx = a38.id AND a38.nx = a39.id AND a39.nx = a40.id AND a40.nx = a41.id AND
a41.nx = a42.id AND a42.nx = a43.id AND a43.nx = a44.id AND a44.nx = a45.id AND a45.nx = a46.id AND
a46.nx = a47.id AND a47.nx = a48.id AND a48.nx = a49.id AND a49.nx = a50.id AND a50.nx = a51.id AND
a51.nx = a52.id AND a52.nx = a53.id AND a53.nx = a54.id AND a54.nx = a55.id AND a55.nx = a56.id AND
a56.nx = a57.id AND a57.nx = a58.id AND a58.nx = a59.id AND a59.nx = a60.id AND a60.nx = a61.id AND
a61.nx = a62.id AND a62.nx = a63.id AND a63.nx = a64.id AND a64.nx = a65.id
----
8
