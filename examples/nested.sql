-- Each customer's total, also where an order has no items.
SELECT customer, sum(i.qty * i.cents) AS cents
FROM 'data/orders.jsonl' LEFT JOIN UNNEST(items) AS t(i) ON TRUE
GROUP BY customer ORDER BY customer;
