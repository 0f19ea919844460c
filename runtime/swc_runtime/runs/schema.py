"""The store's tables, in SQL that SQLite and PostgreSQL both take."""

VERSION = 1

SCHEMA = (
    "CREATE TABLE version (number INTEGER NOT NULL)",
    # `body` is the whole run. The other columns repeat what is searched for and listed.
    """CREATE TABLE runs (
        id TEXT PRIMARY KEY, project TEXT NOT NULL, workdir TEXT NOT NULL, workflow TEXT NOT NULL,
        state TEXT NOT NULL, status TEXT NOT NULL, live INTEGER NOT NULL, waiting INTEGER NOT NULL,
        session TEXT, started DOUBLE PRECISION NOT NULL, updated DOUBLE PRECISION NOT NULL, body TEXT NOT NULL
    )""",
    "CREATE INDEX runs_by_time ON runs (started)",
    "CREATE INDEX runs_by_project ON runs (project, started)",
    "CREATE INDEX runs_by_workdir ON runs (workdir, started)",
    "CREATE INDEX live_by_session ON runs (session) WHERE live = 1",
    "CREATE INDEX live_by_project ON runs (project) WHERE live = 1",
    "CREATE INDEX live_by_workdir ON runs (workdir) WHERE live = 1",
    # A built workflow, by its digest: a row for each state and guard, and one for the rest.
    """CREATE TABLE definitions (
        digest TEXT NOT NULL, section TEXT NOT NULL, name TEXT NOT NULL, place INTEGER NOT NULL,
        body TEXT NOT NULL, PRIMARY KEY (digest, section, name)
    )""",
    """CREATE TABLE log (
        run TEXT NOT NULL, seq BIGINT NOT NULL, at DOUBLE PRECISION NOT NULL, event TEXT NOT NULL,
        body TEXT NOT NULL, output TEXT, PRIMARY KEY (run, seq)
    )""",
    # How often each rule has refused, kept as a total so that nobody has to read the whole log for it.
    """CREATE TABLE refusals (
        project TEXT NOT NULL, workflow TEXT NOT NULL, state TEXT NOT NULL, rule TEXT NOT NULL,
        total BIGINT NOT NULL, PRIMARY KEY (project, workflow, state, rule)
    )""",
    # The latest admitted calls. Here and in `asks`, `scope` is a run's id, or with no run, the project.
    """CREATE TABLE calls (
        scope TEXT NOT NULL, seq BIGINT NOT NULL, id TEXT, digest TEXT NOT NULL, places TEXT NOT NULL,
        seen_by TEXT NOT NULL, answer TEXT NOT NULL, branch TEXT, visit BIGINT NOT NULL, edits TEXT NOT NULL,
        fires TEXT, notice TEXT, closed BIGINT, snapshot TEXT, PRIMARY KEY (scope, seq)
    )""",
    "CREATE INDEX calls_watched ON calls (scope, seq) WHERE snapshot IS NOT NULL",
    "CREATE INDEX calls_by_id ON calls (scope, id, seq) WHERE closed IS NULL",
    "CREATE INDEX calls_by_digest ON calls (scope, digest, seq) WHERE closed IS NULL",
    # Calls that need a person's yes on a host that cannot ask. `approver` is set once they have it.
    """CREATE TABLE asks (
        scope TEXT NOT NULL, digest TEXT NOT NULL, branch TEXT NOT NULL, id TEXT NOT NULL,
        question TEXT NOT NULL, at DOUBLE PRECISION NOT NULL, approver TEXT,
        PRIMARY KEY (scope, digest, branch)
    )""",
    # The sessions that have been prompted, and those of subagents. `trouble` is why `default` did not start.
    "CREATE TABLE sessions (id TEXT PRIMARY KEY, parent TEXT, trouble TEXT)",
    # Which session made each recent MCP call.
    "CREATE TABLE sightings (id TEXT PRIMARY KEY, session TEXT NOT NULL, at DOUBLE PRECISION NOT NULL)",
    "CREATE INDEX sightings_by_time ON sightings (at)",
    # What the gateway must know at a client's next request, whichever process gets it.
    "CREATE TABLE tickets (id TEXT PRIMARY KEY, body TEXT NOT NULL, expires DOUBLE PRECISION NOT NULL)",
    "CREATE INDEX tickets_by_time ON tickets (expires)",
    """CREATE TABLE trust (
        project TEXT NOT NULL, digest TEXT NOT NULL, text TEXT NOT NULL, PRIMARY KEY (project, digest)
    )""",
    # Each project's compiled policy, with the stamps of the files that it came from.
    "CREATE TABLE policies (project TEXT PRIMARY KEY, body TEXT NOT NULL)",
    """CREATE TABLE tokens (
        digest TEXT PRIMARY KEY, name TEXT NOT NULL, kind TEXT NOT NULL, created DOUBLE PRECISION NOT NULL,
        revoked DOUBLE PRECISION
    )""",
    # Requests passed to a process that has the run's work tree. `beats` rises while one is worked on.
    """CREATE TABLE errands (
        id TEXT PRIMARY KEY, run TEXT NOT NULL, request TEXT NOT NULL, at DOUBLE PRECISION NOT NULL,
        beats BIGINT NOT NULL, result TEXT
    )""",
)
