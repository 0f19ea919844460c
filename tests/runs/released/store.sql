BEGIN TRANSACTION;
CREATE TABLE asks (
        scope TEXT NOT NULL, digest TEXT NOT NULL, branch TEXT NOT NULL, id TEXT NOT NULL,
        question TEXT NOT NULL, at DOUBLE PRECISION NOT NULL, approver TEXT,
        PRIMARY KEY (scope, digest, branch)
    );
INSERT INTO "asks" VALUES('a818268d4254','feadbc26b93950e480e72d3920c99980','','6639e5','WebFetch {"url": "https://example.com"} in /srv/project',1.79907890306265377993e+09,NULL);
CREATE TABLE calls (
        scope TEXT NOT NULL, seq BIGINT NOT NULL, id TEXT, digest TEXT NOT NULL, places TEXT NOT NULL,
        seen_by TEXT NOT NULL, answer TEXT NOT NULL, branch TEXT, visit BIGINT NOT NULL, edits TEXT NOT NULL,
        fires TEXT, notice TEXT, closed BIGINT, snapshot TEXT, PRIMARY KEY (scope, seq)
    );
INSERT INTO "calls" VALUES('e4c475d2a408',1,'c2','ac79f6561d789bd68393a57994e7bf3a','cf524f754a0e08dc9768cccdde09c442','hook','allow',NULL,3,'[]',NULL,NULL,NULL,NULL);
INSERT INTO "calls" VALUES('e4c475d2a408',2,'c3','5eb3a9dc51a6e2296ccee83f5c47d0fb','cf524f754a0e08dc9768cccdde09c442','hook','allow',NULL,6,'["a.sql"]','schema','That edit fired the interrupt `schema`.
The swc workflow `release` is in `migrating`, interrupt `schema`.
Tools: Read.
Denied: Read(".env").
Data you may send: summary (string).
Data: tries = 1, ready = false.
Commands need: STAGE="test".
Send an event with swc_transition to move on:
  MIGRATED -> return
  GIVE_UP -> failed',NULL,NULL);
INSERT INTO "calls" VALUES('a818268d4254',1,'c5','ac79f6561d789bd68393a57994e7bf3a','cf524f754a0e08dc9768cccdde09c442','hook','allow',NULL,1,'[]',NULL,NULL,NULL,NULL);
CREATE TABLE definitions (
        digest TEXT NOT NULL, section TEXT NOT NULL, name TEXT NOT NULL, place INTEGER NOT NULL,
        body TEXT NOT NULL, PRIMARY KEY (digest, section, name)
    );
INSERT INTO "definitions" VALUES('d3d0383d94cbd84491f08770fb0b30dc','','',0,'{"id":"release","initial":"working","context":{"tries":0},"states":null,"guards":null,"interrupts":{"schema":{"trigger":{"file_pattern":"*.sql"},"target":"migrating"}},"x-swc":{"version":1,"data":{"summary":{"kind":"claim","type":"string"},"tries":{"kind":"var","type":"int"},"ready":{"kind":"evidence","type":"bool","command":"echo checked; test -f ready"}},"stand_ins":["working_CHECK"],"callees":{"publish":{"id":"publish","initial":"publishing","context":{},"states":{"publishing":{"allowed_tools":["Read"],"on":{"PUBLISH":{"target":"published","requires_approval":true,"approval_message":"Publish it? \u2713"}},"x-swc":{"allow":["Read"],"deny":[{"tool":"Read","scopes":[".env"]}]}},"published":{"type":"final"}},"guards":{},"x-swc":{"version":1}}}}}');
INSERT INTO "definitions" VALUES('d3d0383d94cbd84491f08770fb0b30dc','states','"working"',0,'{"instructions":"Do the work.","allowed_tools":["Read","Edit"],"max_iterations":5,"blocked_env":["API_KEY"],"env_overrides":{"STAGE":"test"},"on":{"CHECK":[{"target":"working_CHECK","guards":["ready","summary exists"]},{"target":"working","guard":"tries < 2"}],"GIVE_UP":"failed"},"x-swc":{"allow":["Read",{"tool":"Edit","scopes":["*.py","*.sql"]}],"ask":["WebFetch"],"deny":[{"tool":"Read","scopes":[".env"]}],"on":{"CHECK":[{"fork":{"branches":{"docs":{"initial":"writing","terminal":"written"},"tests":{"initial":"testing","terminal":"tested"}},"join":"all","on_complete":"reviewing","on_fail":"failed"},"if":{"all":[{"field":"ready","op":"eq","value":true},{"field":"summary","op":"exists"}]}},{"target":"working","if":{"field":"tries","op":"lt","value":2},"set":[{"var":"tries","op":"+=","value":1}]}]}}}');
INSERT INTO "definitions" VALUES('d3d0383d94cbd84491f08770fb0b30dc','states','"migrating"',1,'{"allowed_tools":["Read"],"blocked_env":["API_KEY"],"env_overrides":{"STAGE":"test"},"on":{"MIGRATED":"$return","GIVE_UP":"failed"},"x-swc":{"allow":["Read"],"deny":[{"tool":"Read","scopes":[".env"]}]}}');
INSERT INTO "definitions" VALUES('d3d0383d94cbd84491f08770fb0b30dc','states','"writing"',2,'{"allowed_tools":["Read"],"blocked_env":["API_KEY"],"env_overrides":{"STAGE":"test"},"on":{"OK":"written","GIVE_UP":"failed"},"x-swc":{"allow":["Read"],"deny":[{"tool":"Read","scopes":[".env"]}]}}');
INSERT INTO "definitions" VALUES('d3d0383d94cbd84491f08770fb0b30dc','states','"testing"',3,'{"allowed_tools":["Read"],"blocked_env":["API_KEY"],"env_overrides":{"STAGE":"test"},"on":{"OK":"tested","GIVE_UP":"failed"},"x-swc":{"allow":["Read"],"deny":[{"tool":"Read","scopes":[".env"]}]}}');
INSERT INTO "definitions" VALUES('d3d0383d94cbd84491f08770fb0b30dc','states','"reviewing"',4,'{"allowed_tools":["Read"],"blocked_env":["API_KEY"],"env_overrides":{"STAGE":"test"},"on":{"SHIP":{"invoke":"publish","on_complete":"done","on_fail":"failed"},"GIVE_UP":"failed"},"x-swc":{"allow":["Read"],"deny":[{"tool":"Read","scopes":[".env"]}]}}');
INSERT INTO "definitions" VALUES('d3d0383d94cbd84491f08770fb0b30dc','states','"written"',5,'{"type":"final"}');
INSERT INTO "definitions" VALUES('d3d0383d94cbd84491f08770fb0b30dc','states','"tested"',6,'{"type":"final"}');
INSERT INTO "definitions" VALUES('d3d0383d94cbd84491f08770fb0b30dc','states','"done"',7,'{"type":"final"}');
INSERT INTO "definitions" VALUES('d3d0383d94cbd84491f08770fb0b30dc','states','"failed"',8,'{"type":"final"}');
INSERT INTO "definitions" VALUES('d3d0383d94cbd84491f08770fb0b30dc','states','"working_CHECK"',9,'{"instructions":"Send CHECK again.","allowed_tools":[],"on":{"CHECK":{"fork":{"branches":{"docs":{"initial":"writing","terminal":"written"},"tests":{"initial":"testing","terminal":"tested"}},"join":"all","on_complete":"reviewing","on_fail":"failed"}}}}');
INSERT INTO "definitions" VALUES('d3d0383d94cbd84491f08770fb0b30dc','guards','"ready"',0,'{"field":"ready","op":"eq","value":true}');
INSERT INTO "definitions" VALUES('d3d0383d94cbd84491f08770fb0b30dc','guards','"summary exists"',1,'{"field":"summary","op":"exists"}');
INSERT INTO "definitions" VALUES('d3d0383d94cbd84491f08770fb0b30dc','guards','"tries < 2"',2,'{"field":"tries","op":"lt","value":2}');
CREATE TABLE errands (
        id TEXT PRIMARY KEY, run TEXT NOT NULL, request TEXT NOT NULL, at DOUBLE PRECISION NOT NULL,
        beats BIGINT NOT NULL, result TEXT
    );
CREATE TABLE log (
        run TEXT NOT NULL, seq BIGINT NOT NULL, at DOUBLE PRECISION NOT NULL, event TEXT NOT NULL,
        body TEXT NOT NULL, output TEXT, PRIMARY KEY (run, seq)
    );
INSERT INTO "log" VALUES('c99051ad90f0',1,1.79907890285867714877e+09,'started','{"workflow":"release","state":"working","session":"stopped","workdir":"/srv/project"}',NULL);
INSERT INTO "log" VALUES('c99051ad90f0',2,1.79907890287370967868e+09,'guard_blocked','{"tool":"Read","state":"working","subject":".env","call_id":"c1","decision":"deny","rule":"deny Read(\".env\")","reason":"Reading `.env` is not allowed in `working`, by `deny Read(\".env\")`. You can use Read, Edit(\"*.py\", \"*.sql\"), WebFetch (with a person''s yes)."}',NULL);
INSERT INTO "log" VALUES('c99051ad90f0',3,1.79907890287426519395e+09,'stopped','{"state":"working","by":"ada","reason":"enough"}',NULL);
INSERT INTO "log" VALUES('40e26216c17d',1,1.79907890290781950952e+09,'started','{"workflow":"release","state":"working","session":"forked","workdir":"/srv/project"}',NULL);
INSERT INTO "log" VALUES('40e26216c17d',2,1.79907890292852306367e+09,'evidence','{"name":"ready","command":"echo checked; test -f ready","value":true,"status":0,"seconds":0.01,"state":"working"}',NULL);
INSERT INTO "log" VALUES('40e26216c17d',3,1.79907890292875170703e+09,'transition','{"from":"working","to":"writing","trigger":"CHECK","data":{"summary":"na\u00efve \u2713","note":"kept"},"entered":["writing","testing"]}',NULL);
INSERT INTO "log" VALUES('40e26216c17d',4,1.79907890293491768839e+09,'transition','{"from":"writing","to":"testing","branch":"docs","trigger":"OK","entered":["written"]}',NULL);
INSERT INTO "log" VALUES('564e04e5cf7f',1,1.79907890296664929388e+09,'started','{"workflow":"release","state":"working","session":"waiting","workdir":"/srv/project"}',NULL);
INSERT INTO "log" VALUES('564e04e5cf7f',2,1.79907890298222756381e+09,'evidence','{"name":"ready","command":"echo checked; test -f ready","value":true,"status":0,"seconds":0.011,"state":"working"}',NULL);
INSERT INTO "log" VALUES('564e04e5cf7f',3,1.79907890298241424564e+09,'transition','{"from":"working","to":"writing","trigger":"CHECK","data":{"summary":"s"},"entered":["writing","testing"]}',NULL);
INSERT INTO "log" VALUES('564e04e5cf7f',4,1.79907890298672890659e+09,'transition','{"from":"writing","to":"testing","branch":"docs","trigger":"OK","entered":["written"]}',NULL);
INSERT INTO "log" VALUES('564e04e5cf7f',5,1.79907890299066162108e+09,'transition','{"from":"testing","to":"reviewing","branch":"tests","trigger":"OK","entered":["tested","reviewing"]}',NULL);
INSERT INTO "log" VALUES('564e04e5cf7f',6,1.79907890299263787271e+09,'transition','{"from":"reviewing","to":"publishing","trigger":"SHIP"}',NULL);
INSERT INTO "log" VALUES('e4c475d2a408',1,1.79907890301385140416e+09,'started','{"workflow":"release","state":"working","session":"interrupted","workdir":"/srv/project"}',NULL);
INSERT INTO "log" VALUES('e4c475d2a408',2,1.79907890302544689175e+09,'evidence','{"name":"ready","command":"echo checked; test -f ready","value":false,"status":1,"seconds":0.006,"state":"working"}','checked');
INSERT INTO "log" VALUES('e4c475d2a408',3,1.79907890302558922768e+09,'transition','{"from":"working","to":"working","trigger":"CHECK"}',NULL);
INSERT INTO "log" VALUES('e4c475d2a408',4,1.79907890303012371058e+09,'tool_call','{"tool":"Read","state":"working","subject":"a.sql","call_id":"c2","decision":"allow"}',NULL);
INSERT INTO "log" VALUES('e4c475d2a408',5,1.79907890303143382071e+09,'tool_call','{"tool":"Edit","state":"working","subject":"a.sql","call_id":"c3","decision":"allow"}',NULL);
INSERT INTO "log" VALUES('e4c475d2a408',6,1.79907890303169322012e+09,'transition','{"from":"working","to":"migrating","interrupt":"schema"}',NULL);
INSERT INTO "log" VALUES('a818268d4254',1,1.79907890305900216099e+09,'started','{"workflow":"release","state":"working","session":"asking","workdir":"/srv/project"}',NULL);
INSERT INTO "log" VALUES('a818268d4254',2,1.79907890306285643579e+09,'guard_blocked','{"tool":"WebFetch","state":"working","call_id":"c4","decision":"deny","rule":"ask WebFetch","reason":"WebFetch needs a person''s yes in `working`, by `ask WebFetch`."}',NULL);
INSERT INTO "log" VALUES('a818268d4254',3,1.79907890306380987164e+09,'tool_call','{"tool":"Read","state":"working","subject":"a.sql","call_id":"c5","decision":"allow"}',NULL);
INSERT INTO "log" VALUES('564e04e5cf7f',7,1.79907890306501102445e+09,'approval_gate','{"trigger":"PUBLISH","message":"Publish it? \u2713","id":"9251d8","from":"publishing","to":"published","data":{},"evidence":{}}',NULL);
CREATE TABLE policies (project TEXT PRIMARY KEY, body TEXT NOT NULL);
INSERT INTO "policies" VALUES('/srv/project','{"name":"policy","files":{"/srv/project/.swc/policy.sw":"18:1799078892418949909:1799078892418949909:4367578","/srv/project/.swc/config.toml":"23:1799078892418949909:1799078892418949909:4367577"},"allow":[["*",[]]],"ask":[],"deny":[["Read",[".env"]]]}');
CREATE TABLE refusals (
        project TEXT NOT NULL, workflow TEXT NOT NULL, state TEXT NOT NULL, rule TEXT NOT NULL,
        total BIGINT NOT NULL, PRIMARY KEY (project, workflow, state, rule)
    );
INSERT INTO "refusals" VALUES('/srv/project','release','working','deny Read(".env")',1);
INSERT INTO "refusals" VALUES('/srv/project','release','working','ask WebFetch',1);
CREATE TABLE runs (
        id TEXT PRIMARY KEY, project TEXT NOT NULL, workdir TEXT NOT NULL, workflow TEXT NOT NULL,
        state TEXT NOT NULL, status TEXT NOT NULL, live INTEGER NOT NULL, waiting INTEGER NOT NULL,
        session TEXT, started DOUBLE PRECISION NOT NULL, updated DOUBLE PRECISION NOT NULL, body TEXT NOT NULL
    );
INSERT INTO "runs" VALUES('c99051ad90f0','/srv/project','/srv/project','release','working','stopped',0,0,'stopped',1.7990789028584513664e+09,1.79907890287434387203e+09,'{"id":"c99051ad90f0","project":"/srv/project","workdir":"/srv/project","marker":null,"definition":"d3d0383d94cbd84491f08770fb0b30dc","session":"stopped","holder":null,"started":1799078902.8584514,"base":null,"situation":[["working",null,null,null,null,[]],{"tries":0}],"hidden":["API_KEY"],"status":"stopped","live":false,"logged":3,"transitions":0,"edits":0,"visits":{"":[1,[0,0,[],"",0]]},"suspended":{},"pending":null,"answer":null,"notes":{},"left":{},"retreat":null,"untracked":[],"reminded":false}');
INSERT INTO "runs" VALUES('40e26216c17d','/srv/project','/srv/project','release','testing','active',1,0,'forked',1.79907890290770149229e+09,1.79907890293510985381e+09,'{"id":"40e26216c17d","project":"/srv/project","workdir":"/srv/project","marker":null,"definition":"d3d0383d94cbd84491f08770fb0b30dc","session":"forked","holder":null,"started":1799078902.9077015,"base":null,"situation":[["working",null,null,["CHECK",0],null,[["written",null,null,null,null,[]],["testing",null,null,null,null,[]]]],{"tries":0,"summary":"na\u00efve \u2713","ready":true}],"hidden":["API_KEY"],"status":"active","live":true,"logged":4,"transitions":2,"edits":0,"visits":{"":[1,[0,0,[],"",0]],"docs":[4,[0,0,[],"",0]],"tests":[3,[0,0,[],"",0]]},"suspended":{},"pending":null,"answer":null,"notes":{"note":"kept"},"left":{"docs":{"allow":[["Read",[]]],"ask":[],"deny":[["Read",[".env"]]]}},"retreat":null,"untracked":[],"reminded":false}');
INSERT INTO "runs" VALUES('564e04e5cf7f','/srv/project','/srv/project','release','publishing','active',1,1,'waiting',1.79907890296653246884e+09,1.79907890306503272055e+09,'{"id":"564e04e5cf7f","project":"/srv/project","workdir":"/srv/project","marker":null,"definition":"d3d0383d94cbd84491f08770fb0b30dc","session":"waiting","holder":null,"started":1799078902.9665325,"base":null,"situation":[["reviewing",null,null,["SHIP",0],[["publishing",null,null,null,null,[]],{}],[]],{"tries":0,"summary":"s","ready":true}],"hidden":["API_KEY"],"status":"active","live":true,"logged":7,"transitions":4,"edits":0,"visits":{"":[6,[0,0,[],"",0]]},"suspended":{},"pending":{"kind":"transition","id":"9251d8","question":"Publish it? \u2713","event":"PUBLISH","from":"publishing","to":"published","data":{},"evidence":{},"branch":null,"snapshot":"[null, {\"ready\": [true, \"0:1799078902820894535:1799078903060894545:4359406\", \"cae66941d9efbd404e4d88758ea676700\", null], \"a.sql\": [true, \"2:1799078902824264586:1799078902824264586:4359407\", \"b93e0fc7bb21633c08bba07c5e71dc000\", null], \".swc/policy.sw\": [true, \"18:1799078892418949909:1799078892418949909:4367578\", \"18f39f6ef89efa213cde3c320c28ab300\", null], \".swc/config.toml\": [true, \"23:1799078892418949909:1799078892418949909:4367577\", \"e3569ff754d214162440f4f85f1c18760\", null], \".swc/workflows/release.sw\": [true, \"767:1799078901743897916:1799078901743897916:4375781\", \"262cfeec15cab016f941c704292e7bfe0\", null], \".swc/workflows/publish.sw\": [true, \"117:1799078892418949909:1799078892418949909:4375780\", \"1c9aea798dab1e2ab99b53535eae07170\", null]}]","output":{}},"answer":null,"notes":{},"left":{"docs":{"allow":[["Read",[]]],"ask":[],"deny":[["Read",[".env"]]]},"tests":{"allow":[["Read",[]]],"ask":[],"deny":[["Read",[".env"]]]}},"retreat":null,"untracked":[],"reminded":false}');
INSERT INTO "runs" VALUES('e4c475d2a408','/srv/project','/srv/project','release','migrating','active',1,0,'interrupted',1.79907890301374483112e+09,1.79907890303188562394e+09,'{"id":"e4c475d2a408","project":"/srv/project","workdir":"/srv/project","marker":null,"definition":"d3d0383d94cbd84491f08770fb0b30dc","session":"interrupted","holder":null,"started":1799078903.0137448,"base":null,"situation":[["migrating","schema","working",null,null,[]],{"tries":1,"ready":false}],"hidden":["API_KEY"],"status":"active","live":true,"logged":6,"transitions":2,"edits":1,"visits":{"":[6,[0,0,[],"",0]]},"suspended":{" release":[2,0,[],"",0]},"pending":null,"answer":null,"notes":{},"left":{},"retreat":{"situation":[["working",null,null,null,null,[]],{"tries":1,"ready":false}],"branch":null,"visit":3,"stamps":{"a.sql":"2:1799078902824264586:1799078902824264586:4359407"}},"untracked":[],"reminded":false}');
INSERT INTO "runs" VALUES('a818268d4254','/srv/project','/srv/project','release','working','active',1,0,'asking',1.79907890305889558795e+09,1.79907890306389856341e+09,'{"id":"a818268d4254","project":"/srv/project","workdir":"/srv/project","marker":null,"definition":"d3d0383d94cbd84491f08770fb0b30dc","session":"asking","holder":null,"started":1799078903.0588956,"base":null,"situation":[["working",null,null,null,null,[]],{"tries":0}],"hidden":["API_KEY"],"status":"active","live":true,"logged":3,"transitions":0,"edits":0,"visits":{"":[1,[1,0,[],"",0]]},"suspended":{},"pending":null,"answer":null,"notes":{},"left":{},"retreat":null,"untracked":[],"reminded":false}');
CREATE TABLE sessions (id TEXT PRIMARY KEY, parent TEXT, trouble TEXT);
INSERT INTO "sessions" VALUES('stopped',NULL,NULL);
INSERT INTO "sessions" VALUES('forked',NULL,NULL);
INSERT INTO "sessions" VALUES('waiting',NULL,NULL);
INSERT INTO "sessions" VALUES('interrupted',NULL,NULL);
INSERT INTO "sessions" VALUES('asking',NULL,NULL);
INSERT INTO "sessions" VALUES('child','asking',NULL);
CREATE TABLE sightings (id TEXT PRIMARY KEY, session TEXT NOT NULL, at DOUBLE PRECISION NOT NULL);
CREATE TABLE tickets (id TEXT PRIMARY KEY, body TEXT NOT NULL, expires DOUBLE PRECISION NOT NULL);
CREATE TABLE tokens (
        digest TEXT PRIMARY KEY, name TEXT NOT NULL, kind TEXT NOT NULL, created DOUBLE PRECISION NOT NULL,
        revoked DOUBLE PRECISION
    );
INSERT INTO "tokens" VALUES('7aea2fccf6d22c150c6764b1dbbba52c8a2fd501a81ff6c27ca14e8f8d7258f9','ada','person',1.79907890307246065139e+09,NULL);
CREATE TABLE trust (
        project TEXT NOT NULL, digest TEXT NOT NULL, text TEXT NOT NULL, PRIMARY KEY (project, digest)
    );
INSERT INTO "trust" VALUES('/srv/project','bb766fdf1abb9f20c3d99d32627d472e','command echo checked; test -f ready');
INSERT INTO "trust" VALUES('/srv/project','9cc0853176a6e55a72795fe4ae882269','env STAGE = "test"');
CREATE TABLE version (number INTEGER NOT NULL);
INSERT INTO "version" VALUES(1);
CREATE INDEX runs_by_time ON runs (started);
CREATE INDEX runs_by_project ON runs (project, started);
CREATE INDEX runs_by_workdir ON runs (workdir, started);
CREATE INDEX live_by_session ON runs (session) WHERE live = 1;
CREATE INDEX live_by_project ON runs (project) WHERE live = 1;
CREATE INDEX live_by_workdir ON runs (workdir) WHERE live = 1;
CREATE INDEX calls_watched ON calls (scope, seq) WHERE snapshot IS NOT NULL;
CREATE INDEX calls_by_id ON calls (scope, id, seq) WHERE closed IS NULL;
CREATE INDEX calls_by_digest ON calls (scope, digest, seq) WHERE closed IS NULL;
CREATE INDEX sightings_by_time ON sightings (at);
CREATE INDEX tickets_by_time ON tickets (expires);
COMMIT;
