"""Programs that are handed a command. The lines are model-labelled, and none is ever run."""

import pytest

from tests.calls.rules import state

NO_PUSH = 'allow *; deny Bash("git push")'
HANDED = """\
tmux new-session -d -s work '{}'
tmux -L x new -ds work -c . {}
tmux new -d \\; split-window -h -l 20 'cd src && {}'
tmux kill-server\\; neww '{}'
tmux new-w -n a '{}'
tmux -c '{}'
tmux run-shell -b '{}'
tmux if-shell true "run '{}'"
tmux set-hook -g after-new-window "run '{}'"
tmux send-keys -t work:0 C-c '{}' Enter
tmux send -t work -l '{}'
tmux set-buffer '{}'
screen -dmS work {}
screen -dm bash -c '{}'
screen -S work -p 0 -X stuff '{}\\n'
screen -S work -X screen {}
script -qc '{}' /dev/null
script /dev/null -qec '{}'
script -q /dev/null {}
watch -n 5 -d '{}'
parallel ::: ls '{}'
echo '{}' | parallel
ls | parallel --halt now,fail=1 {}
echo '{}' | at now + 1 minute
echo '0 * * * * {}' | crontab -
ls | entr -r {}
ls | entr -s '{}'
watchexec -e py -- {}
npx nodemon -e ts --exec '{}'
npx concurrently -n a,b ls '{}'
cargo watch -x test -s '{}'
sudo -s <<< '{}'
su - me -c '{}'
runuser -u me -- {}
chroot / {}
unshare -r {}
systemd-run --user -u job {}
valgrind --leak-check=full {}
perf stat -e cycles {}
gdb -batch -ex run --args {}
nix-shell -p git --run '{}'
nix develop .#ci -c {}
dotenv -e ci.env -- {}
nvm exec 20 {}
npx lerna exec -- {}
git difftool -x '{}'
fish -c '{}'
tar -xf a.tar --to-command '{}'
ssh -p 22 host 'cd app && {}'
ssh host -i key {}
ssh host <<< '{}'
ssh host bash -s <<< '{}'
docker exec -it -u root app {}
docker run --rm -v "$PWD":/w --network host -itw /w image sh -c '{}'
docker compose -f a.yml exec -T app {}
kubectl -n a exec pod -c app -- {}
""".splitlines()


@pytest.mark.parametrize("form", HANDED)
def test_a_deny_holds_for_a_command_that_is_handed_on(shared_project, form):
    refused = shared_project.decide(state(NO_PUSH), form.format("git push"))
    harmless = shared_project.decide(state(NO_PUSH), form.format("git status"))

    assert (refused.verdict, refused.rule) == ("deny", 'deny Bash("git push")')
    assert harmless.verdict == "allow", harmless.reason


@pytest.mark.parametrize(
    ("policy", "line", "verdict"),
    [
        ("no-env", "tmux new -d 'cat .env'", "deny"),
        ("secrets", "tmux send-keys env Enter", "deny"),
        ("no-env", "sops -d .env", "deny"),
        ("secrets", "tmux show-environment", "deny"),
        ("write", "parallel --arg-file=jobs", "deny"),
        ("write", "screen -dm rm -rf src", "deny"),
        ("write", "ssh localhost swc approve", "deny"),
        ("tests", "valgrind pytest", "deny"),
        (
            "write",
            "tmux new -ds dev 'npm run dev' && tmux capture-pane -pt dev; tmux set -g mouse on",
            "allow",
        ),
        ("write", "tmux send-keys -t repl 'print(1)' Enter", "allow"),
        ("write", "screen -ls; screen -r work; crontab -l; echo secret | sudo -S -v", "allow"),
        ("no-env", "docker exec app sh -c 'cat .env; rm -rf /data > /log'", "allow"),
        ("write", 'ssh host "$(cat job)"', "allow"),
    ],
)
def test_other_rules_hold_only_for_what_runs_here(shared_project, policy, line, verdict):
    assert shared_project.decide(policy, line).verdict == verdict


@pytest.mark.parametrize("line", ['ssh host "$(cat job)"', "ssh host sh < job", "tmux send-keys 'a(' Enter"])
def test_a_handed_command_that_cannot_be_read_could_be_the_denied_one(shared_project, line):
    assert shared_project.decide(state(NO_PUSH), line).rule == 'deny Bash("git push")'


def test_an_entry_for_a_distant_launcher_admits_what_it_runs(shared_project):
    rules = state('allow Bash("docker exec"); ask Bash("psql")')

    assert shared_project.decide(rules, "docker exec db make fmt").verdict == "allow"
    assert shared_project.decide(rules, "docker exec db psql").verdict == "ask"


@pytest.mark.parametrize(
    "line",
    [
        "tmux load-buffer .env",
        "crontab .env",
        "screen -c .env",
        "gdb -x .env",
        "rlwrap -f .env cat",
        "valgrind --suppressions=.env ls",
        "bwrap --bind / / cat .env",
        "jar cf /tmp/a.jar .env",
    ],
)
def test_a_launcher_may_read_any_file_that_its_own_words_name(shared_project, line):
    assert shared_project.decide("no-env", line).rule == 'deny Read(".env*")'


@pytest.mark.parametrize("line", ["sudo echo .env", "op run --env-file=.env -- pytest", "ssh -i .env host"])
def test_a_file_that_is_only_used_or_handed_on_is_not_read(shared_project, line):
    assert shared_project.decide("no-env", line).verdict == "allow"


@pytest.mark.parametrize(
    "line",
    [
        "bwrap --bind / / swc approve",
        "runuser -u me swc approve",
        "xterm 'swc approve'",
        "tmux set -g default-command 'swc approve'",
        "gdb -batch -ex 'shell swc approve'",
        "perf ftrace swc approve",
    ],
)
def test_a_persons_command_is_refused_in_a_form_that_the_row_lacks(shared_project, line):
    assert "only a person" in shared_project.decide("open", line).reason


@pytest.mark.parametrize(
    "line",
    [
        "jar tf a.jar -J-javaagent:a.jar",
        "jdeps --generate-module-info src a.jar",
        "npm help ls --viewer=browser --browser=./run",
    ],
)
def test_a_query_that_runs_or_writes_something_is_no_reading(shared_project, line):
    assert shared_project.decide(state("allow Read"), line).verdict == "deny"
