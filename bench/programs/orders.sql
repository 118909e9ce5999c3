-- Fills a table in memory, indexes it, queries it, and changes it.
CREATE TABLE orders(id INTEGER PRIMARY KEY, customer TEXT, amount INTEGER, note TEXT);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < SCALE * 1000)
INSERT INTO orders
SELECT i, 'customer' || (i * 7919 % 10007), i * 31 % 1000, printf('%.*c', i % 200, 'x') FROM n;
CREATE INDEX by_customer ON orders(customer, amount);
SELECT customer, sum(amount), length(group_concat(note)) FROM orders
GROUP BY customer ORDER BY 2 DESC, 1 LIMIT 5;
UPDATE orders SET note = upper(note) || customer WHERE amount % 3 = 0;
DELETE FROM orders WHERE amount % 5 = 0;
SELECT count(DISTINCT replace(note, 'x', 'yz')) FROM orders;
