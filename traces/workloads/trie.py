# Builds a trie of the words, and prints it.
import sys

root = {}
for line in sys.stdin:
    for word in line.split():
        node = root
        for letter in word:
            node = node.setdefault(letter, {})
print(root)
