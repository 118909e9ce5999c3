// Requests to mlab ui. web/window.h lists them.

const TOKEN = new URLSearchParams(location.search).get("token");

export const addressOf = (path, parameters = {}) =>
    `${path}?${new URLSearchParams({ token: TOKEN, ...parameters })}`;

// A refusal is thrown as an Error whose message is for the user.
async function send(address, options) {
    const response = await fetch(address, options).catch(() => {
        throw new Error(
            "mlab ui does not answer. Start it again, and open the address that it prints.",
        );
    });
    if (!response.ok) throw new Error(await response.text());
    return response;
}

export const get = (path, parameters) => send(addressOf(path, parameters));
export const post = (path, form = {}) =>
    send(addressOf(path), { method: "POST", body: JSON.stringify(form) });
