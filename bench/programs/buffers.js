// JavaScript's objects have a heap of their own. Buffers, zlib, hashes and the compiler use malloc.
const crypto = require("crypto");
const zlib = require("zlib");

const total = crypto.createHash("sha256");
const recent = new Array(500);
for (let i = 0; i < process.argv[2] * 40; i++) {
  const rows = Array.from({ length: 1 + (i % 200) }, (_, k) => ({ id: i + k, name: `row${k}` }));
  const packed = zlib.deflateSync(JSON.stringify(rows), { level: 1 });
  recent[i % recent.length] = Buffer.concat([zlib.inflateSync(packed), Buffer.alloc(i % 9000)]);
  total.update(crypto.createHash("sha1").update(recent[i % recent.length]).digest());
  total.update(String(new Function("x", `return x * ${i} + 1`)(rows.length)));
}
console.log(total.digest("hex"));
