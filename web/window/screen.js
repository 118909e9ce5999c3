// Shows output as a terminal would: a carriage return starts its line again, as progress does.

const ESCAPES = /\x1b\[[0-9;]*[A-Za-z]/g;

const shownPart = (line) => line.replace(/\r+$/, "").split("\r").at(-1).replace(ESCAPES, "");

export class Screen {
    constructor(node) {
        this.node = node;
        this.clear();
    }

    clear() {
        Object.assign(this, {
            bytes: 0,
            unfinished: "",
            decoder: new TextDecoder(),
            lastLine: new Text(),
        });
        this.node.replaceChildren(this.lastLine);
    }

    add(buffer) {
        const { node } = this,
            atEnd = node.scrollTop + node.clientHeight >= node.scrollHeight - 4;
        const lines = (this.unfinished + this.decoder.decode(buffer, { stream: true })).split("\n");
        this.bytes += buffer.byteLength;
        this.unfinished = lines.pop();
        if (lines.length > 0)
            this.lastLine.before(lines.map((line) => `${shownPart(line)}\n`).join(""));
        this.lastLine.data = shownPart(this.unfinished);
        if (atEnd) node.scrollTop = node.scrollHeight;
    }
}
