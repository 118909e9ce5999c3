// Drives headless Chromium by the DevTools protocol, over a pipe.
import { spawn } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-sync",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-dev-shm-usage",
    "--hide-scrollbars",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];
const KEY_CODES = {
    Tab: 9,
    Enter: 13,
    " ": 32,
    End: 35,
    Home: 36,
    ArrowLeft: 37,
    ArrowUp: 38,
    ArrowRight: 39,
    ArrowDown: 40,
};
const PATIENCE_MS = 90000;

function findChromium() {
    const names = ["chromium", "chromium-browser", "google-chrome"];
    const paths = process.env.PATH.split(delimiter).flatMap((folder) =>
        names.map((name) => join(folder, name)),
    );
    const found = process.env.CHROMIUM || paths.find(existsSync);
    if (!found) throw new Error("Chromium is not on PATH; install it, or set CHROMIUM to its path");
    return found;
}

export async function until(what, probe) {
    for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(25)) {
        const value = await probe();
        if (value) return value;
    }
    throw new Error(`gave up waiting for ${what}`);
}

export class Browser {
    constructor(profile) {
        const flags = [
            ...FLAGS,
            `--user-data-dir=${profile}`,
            ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
        ];
        this.child = spawn(findChromium(), flags, {
            stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
        });
        Object.assign(this, { sent: 0, waiting: new Map(), pages: new Map() });
        this.ended = new Promise((resolve) =>
            this.child.on("exit", resolve).on("error", resolve),
        ).then((reason) => {
            this.gone = new Error(`Chromium has ended: ${reason}`);
            for (const { reject } of this.waiting.values()) reject(this.gone);
        });
        let unread = "";
        this.child.stdio[3].on("error", () => {});
        this.child.stdio[4]
            .setEncoding("utf8")
            .on("error", () => {})
            .on("data", (text) => {
                const messages = (unread + text).split("\0");
                unread = messages.pop();
                for (const message of messages) this.receive(JSON.parse(message));
            });
    }

    receive({ id, result, error, sessionId, method, params }) {
        if (method) return this.pages.get(sessionId)?.notice(method, params);
        const { resolve, reject } = this.waiting.get(id);
        this.waiting.delete(id);
        return error ? reject(new Error(error.message)) : resolve(result);
    }

    send(method, params = {}, sessionId = undefined) {
        if (this.gone) return Promise.reject(this.gone);
        this.child.stdio[3].write(
            `${JSON.stringify({ id: ++this.sent, method, params, sessionId })}\0`,
        );
        return new Promise((resolve, reject) => this.waiting.set(this.sent, { resolve, reject }));
    }

    async open(url, { width = 1280, height = 900, dark = false } = {}) {
        const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
        const { sessionId } = await this.send("Target.attachToTarget", { targetId, flatten: true });
        const page = new Page(this, targetId, sessionId);
        this.pages.set(sessionId, page);
        await Promise.all(
            ["Page", "Runtime", "Log", "Network"].map((domain) => page.send(`${domain}.enable`)),
        );
        await page.send("Emulation.setDeviceMetricsOverride", {
            width,
            height,
            deviceScaleFactor: 1,
            mobile: false,
        });
        await page.send("Emulation.setEmulatedMedia", {
            features: [{ name: "prefers-color-scheme", value: dark ? "dark" : "light" }],
        });
        await page.visit(url);
        return page;
    }

    // Returns what went wrong in them.
    async closePages() {
        const pages = [...this.pages.values()];
        this.pages.clear();
        await Promise.all(
            pages.map(({ targetId }) => this.send("Target.closeTarget", { targetId })),
        );
        return pages.flatMap((page) => page.errors);
    }

    async close() {
        this.send("Browser.close").catch(() => {});
        await this.ended;
    }
}

class Page {
    constructor(browser, targetId, sessionId) {
        Object.assign(this, { browser, targetId, sessionId, errors: [], requests: [] });
    }

    send(method, params) {
        return this.browser.send(method, params, this.sessionId);
    }

    notice(method, params) {
        if (method === "Runtime.exceptionThrown")
            this.errors.push(params.exceptionDetails.exception?.description);
        if (method === "Log.entryAdded" && params.entry.source === "security")
            this.errors.push(params.entry.text);
        if (method === "Network.requestWillBeSent") this.requests.push(params.request.url);
        if (method === "Page.javascriptDialogOpening") {
            this.errors.push(`a dialog opened: ${params.message}`);
            this.send("Page.handleJavaScriptDialog", { accept: false });
        }
    }

    async visit(url) {
        await this.send("Page.navigate", { url });
        await this.waitFor(
            () => location.href !== "about:blank" && document.readyState === "complete",
        );
        await this.settle();
    }

    // Runs a function in the page.
    async run(action, ...values) {
        const expression = `(${action})(...${JSON.stringify(values)})`;
        const { result, exceptionDetails } = await this.send("Runtime.evaluate", {
            expression,
            returnByValue: true,
            awaitPromise: true,
        });
        if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
        return result.value;
    }

    waitFor(probe, ...values) {
        return until(`${probe} ${values}`, () => this.run(probe, ...values));
    }

    settle() {
        return this.run(
            () =>
                new Promise((resolve) =>
                    requestAnimationFrame(() => requestAnimationFrame(resolve)),
                ),
        );
    }

    text(selector) {
        return this.run((s) => document.querySelector(s).innerText, selector);
    }

    value(selector) {
        return this.run((s) => document.querySelector(s).value, selector);
    }

    count(selector) {
        return this.run((s) => document.querySelectorAll(s).length, selector);
    }

    async fill(selector, value) {
        await this.run(
            (s, v) => {
                const input = Object.assign(document.querySelector(s), { value: v });
                for (const type of ["input", "change"])
                    input.dispatchEvent(new Event(type, { bubbles: true }));
            },
            selector,
            value,
        );
        await this.settle();
    }

    async press(...keys) {
        for (const key of keys) {
            const text = key === "Enter" ? "\r" : key.length === 1 ? key : undefined,
                windowsVirtualKeyCode = KEY_CODES[key];
            await this.send("Input.dispatchKeyEvent", {
                type: "keyDown",
                key,
                text,
                windowsVirtualKeyCode,
            });
            await this.send("Input.dispatchKeyEvent", {
                type: "keyUp",
                key,
                windowsVirtualKeyCode,
            });
        }
        await this.settle();
    }

    // The place is given as shares of the element's width and height.
    async mouse(type, selector, [across, down] = [0.5, 0.5]) {
        const box = await this.run((s) => {
            document.querySelector(s).scrollIntoView({ block: "nearest" });
            return document.querySelector(s).getBoundingClientRect().toJSON();
        }, selector);
        const button = type === "mouseMoved" ? "none" : "left";
        await this.send("Input.dispatchMouseEvent", {
            type,
            x: box.x + across * box.width,
            y: box.y + down * box.height,
            button,
            clickCount: 1,
        });
        await this.settle();
    }

    async click(selector, place, releasedAt = place) {
        await this.mouse("mousePressed", selector, place);
        await this.mouse("mouseReleased", selector, releasedAt);
    }

    async screenshot(path) {
        writeFileSync(path, (await this.send("Page.captureScreenshot")).data, "base64");
    }
}
