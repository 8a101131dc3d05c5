import json
import sys

from .basket import Basket, Voucher

basket = Basket(Voucher(price_minor=100))
for payload in json.load(sys.stdin):
    basket.add(payload)

for number, line in enumerate(sorted(basket.quotes, key=lambda one: one.sku), 1):
    print(f"{number}. {line.sku}: {line.price_minor / 100:.2f} {line.currency}")
if (dearest := basket.dearest()) is not None:
    print(dearest.price_minor + 1, basket.quotes[-1].price_minor, basket.total)
