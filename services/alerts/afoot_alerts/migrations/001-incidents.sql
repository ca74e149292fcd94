CREATE TABLE incidents (
    id TEXT PRIMARY KEY,
    start_s REAL NOT NULL,
    end_s REAL,
    body TEXT NOT NULL  -- the whole incident, as JSON
);
CREATE INDEX incidents_by_start ON incidents (start_s, id);
CREATE INDEX incidents_open ON incidents (start_s) WHERE end_s IS NULL;

-- Posts that no webhook has confirmed yet.
CREATE TABLE outbox (
    id TEXT PRIMARY KEY,
    incident TEXT NOT NULL,
    event TEXT NOT NULL,
    target TEXT NOT NULL,  -- a hash of the URL, which may hold a secret
    body TEXT NOT NULL
);
