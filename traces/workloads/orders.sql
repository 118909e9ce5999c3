-- Fills two tables, then joins, sorts, changes and shrinks them.
CREATE TABLE customer(id INTEGER PRIMARY KEY, name TEXT UNIQUE, city TEXT);
CREATE TABLE purchase(id INTEGER PRIMARY KEY, customer INT, cents INT, note TEXT);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 200)
INSERT INTO customer SELECT i, 'name ' || (i * 7919 % 10007), 'city ' || (i % 23) FROM n;
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1200)
INSERT INTO purchase SELECT i, i * i % 200 + 1, i * 37 % 5000, printf('%.*c', i * 13 % 400, 'x') FROM n;
CREATE INDEX by_customer ON purchase(customer, cents);
SELECT city, sum(cents), group_concat(DISTINCT name) FROM purchase
JOIN customer ON customer.id = purchase.customer GROUP BY city ORDER BY 2 DESC;
SELECT id, rank() OVER (PARTITION BY customer ORDER BY cents) FROM purchase WHERE id % 5 = 0;
UPDATE purchase SET note = upper(note) || cents WHERE cents % 3 = 0;
DELETE FROM purchase WHERE id % 2 = 0;
VACUUM;
