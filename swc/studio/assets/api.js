// Requests to the studio's server. A refusal is thrown as an Error with its `status`.

const token = new URLSearchParams(location.search).get("token");

export const logo = `assets/icon.svg?token=${encodeURIComponent(token)}`;

export function get(name, query = {}) {
  return request(`${name}?${new URLSearchParams(query)}`, {});
}

export function post(name, body, signal) {
  return request(name, { method: "POST", body: JSON.stringify(body), signal });
}

async function request(path, options) {
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  const response = await fetch(`api/${path}`, { ...options, headers }).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The studio's server does not answer.");
  });
  if (response.ok) return response.json();
  const isJson = response.headers.get("Content-Type") === "application/json";
  const message = isJson ? (await response.json()).error : await response.text();
  throw Object.assign(new Error(message), { status: response.status });
}
