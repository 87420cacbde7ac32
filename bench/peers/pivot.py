"""Sum the amounts of sales.csv by region and product."""

import pandas

sales = pandas.read_csv("sales.csv", usecols=["region", "product", "amount"])
sums = sales.groupby(["region", "product"], as_index=False)["amount"].sum()
print('{"rows":', sums.to_json(orient="records"), "}")
