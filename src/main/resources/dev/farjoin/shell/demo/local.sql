-- Farjoin's own tables: a short list of orders, and the control table of a daily load.
CREATE TABLE complaints (order_id INTEGER, reason VARCHAR(20));
INSERT INTO complaints VALUES (1204, 'late'), (77310, 'damaged'), (190022, 'late'), (365008, 'wrong item');
CREATE TABLE load_control (run_date DATE);
INSERT INTO load_control VALUES (DATE '2025-06-30');
CREATE FUNCTION with_tax(net DECIMAL(9, 2)) RETURN DECIMAL(12, 3) AS net * 1.2;
