# Builds records, sends them through JSON, and indexes their words; three times over.
import json
import sys


def one_round(count, seed):
    records = [
        {"id": i, "tags": [f"tag{i * k % 997}" for k in range(i % 7)], "text": f"w{(i + seed) % 5003} " * (i % 19)}
        for i in range(count)
    ]
    index = {}
    for record in json.loads(json.dumps(records)):
        for word in record["text"].split() + record["tags"]:
            index.setdefault(word, []).append((record["id"], len(word)))
    return sorted((len(places), word) for word, places in index.items())[-3:]


for seed in range(3):
    print(one_round(int(sys.argv[1]) * 150, seed))
