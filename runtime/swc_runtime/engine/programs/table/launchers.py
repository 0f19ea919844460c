"""Programs that start a command with other rights or surroundings, in a session, later, or elsewhere."""

from swc_runtime.engine.programs.program import Program, launcher

_USER = "-u|--user= -g|--group="
_MARKED = launcher("", "text", "launching.marked")
_WITH_ENVIRONMENT = launcher("", "text", "launching.with_environment")

_RIGHTS = {
    "sudo, doas, pkexec, run0": launcher(
        f"{_USER} -p= -C= -h= -D|--chdir=chdir -S|--stdin:password", shell=True
    ),
    "su, newgrp": Program("other", "-c|--command=shell", opens_shell=True),
    "runuser": launcher("-c|--command=shell", "text", "launching.marked", shell=True),
    "sg": launcher("", "text command", shell=True),
    "gosu, su-exec, setuidgid, chroot, faketime, envdir, setarch": launcher("", "text command", shell=True),
    "flock": launcher("-w|--timeout= -E=", "text command"),
    "unshare, nsenter": launcher("-t|--target= -S|--setuid= -G|--setgid= -R=", shell=True),
    "setpriv": launcher("--reuid= --regid= --groups= --inh-caps="),
    "systemd-run": launcher("-u|--unit= -p|--property= -E|--setenv= --uid= --on-active= --on-calendar="),
    "sandbox-exec": launcher("-f= -n= -p= -D="),
    "bwrap": _MARKED,
    "fakeroot, firejail, prlimit, systemd-inhibit, dbus-run-session, ssh-agent, torsocks, tini, dumb-init, "
    "eatmydata, ifne, rlwrap, corepack": launcher(),
    "proxychains, proxychains4, sshpass": launcher("-f= -p= -d= -P="),
    "numactl": launcher("-C|--physcpubind= -N|--cpunodebind= -m|--membind= -i|--interleave="),
    "cpulimit": launcher("-l|--limit= -p|--pid= -e|--exe="),
    "xcrun": launcher("--sdk|-sdk= --toolchain= -f|--find:dry"),
}

_SURROUNDINGS = {
    "dotenv, env-cmd": launcher("-e|-f|--file=read -c= -v= -p="),
    "direnv, mise, asdf, pyenv, rbenv, nodenv, fnm, nvm, aws-vault, chamber: exec, x": _WITH_ENVIRONMENT,
    "dotenv, dotenvx, op, doppler, infisical, devbox, railway: run": _WITH_ENVIRONMENT,
    "volta: run": launcher("--node= --npm= --yarn= --pnpm= --env="),
    "nix: develop, shell": launcher("-c|--command:mark", "text", "launching.marked"),
    "nix-shell": Program("other", "--run|--command=shell", sketchy=True),
    "sops: exec-env": Program("other", "", "read code"),
    "lerna, nx: exec": launcher("--scope= --ignore= --concurrency=", "shell"),
}

_INSTRUMENTS = {
    "strace, ltrace": launcher("-o=output -e= -p= -s= -E= -u="),
    "valgrind, heaptrack, ddtrace-run": launcher(),
    "perf: stat, record, trace": launcher("-e|--event= -o|--output= -F|--freq= -p|--pid= -r= --call-graph="),
    "gdb, rust-gdb, lldb, rust-lldb": launcher("--args|-args:mark", "text", "launching.marked"),
    "py-spy: record, top": _MARKED,
    "hyperfine": Program(
        "other",
        "-w|--warmup= -r|--runs= -m|--min-runs= -M|--max-runs= -n|--command-name= -p|--prepare=shell "
        "-s|--setup=shell -c|--cleanup=shell",
        "code",
    ),
}

_SESSIONS = {
    "tmux": Program("other", "-c=shell -f= -L= -S= -T=", "command", reader="tmux.tmux"),
    "screen": Program(
        "other",
        "-S= -c= -e= -h= -p= -s= -t= -T= -Logfile= -X:remote -r|-x|-ls|-list|-wipe|-Q:session",
        "command",
        reader="launching.screen",
    ),
    "script": launcher("-c|--command=shell -O= -I= -B= -T=", reader="launching.script", shell=True),
    "dtach, abduco": launcher("-e= -r=", "text command"),
    "zellij: run": _MARKED,
    "xterm, gnome-terminal, konsole, alacritty": launcher("-e:mark", "text", "launching.marked"),
    "daemonize": launcher("-c=chdir -e= -o= -p= -l= -u= -E="),
    "pm2: start": Program("other", "", "distant text"),
}

_REPEATS = {
    "parallel, sem": Program(
        "other",
        "-j|-P|--jobs= -n= -N= -I=replace --halt= --delay= --timeout= --retries= --joblog= --colsep= --id= "
        "-a|--arg-file=read",
        "command",
        reader="launching.parallel",
    ),
    "concurrently, conc, mispipe, pee": Program(
        "other", "-n|--names= -c|--prefix-colors= -p|--prefix= -s|--success= -m|--max-processes=", "code"
    ),
    "entr": launcher("-s:as-shell"),
    "retry": launcher("-t|--times= -d|--delay= -u|--until= -w|--while="),
    "watchexec": Program(
        "other",
        "-w|--watch= -e|--exts= -f|--filter= -i|--ignore= -d|--debounce= -s|--signal= --shell= -E|--env=",
        "shell",
    ),
    "nodemon, chokidar": Program("other", "-x|--exec|-c|--command=shell"),
    "cargo: watch": Program(
        "other",
        "-x|--exec=cargo -s|--shell=shell -w|--watch= -i|--ignore= -d|--delay=",
        reader="launching.cargo_watch",
    ),
    "at, batch": Program("other", "-f=read", opens_shell=True),
    "crontab": Program("other", "-l:dry -r:remove -u=", reader="launching.crontab"),
}

_ELSEWHERE = {
    "ssh": Program(
        "other",
        "-b|-B|-c|-D|-e|-E|-F|-i|-I|-J|-l|-L|-m|-o|-O|-p|-Q|-R|-S|-w|-W=",
        "command",
        reader="launching.ssh",
    ),
    "docker, podman, docker compose: run, exec": Program(
        "other", "-e|--env=passed --env-file=read --entrypoint=entrypoint", reader="launching.container"
    ),
    "kubectl, oc: exec, run, debug": Program("other", reader="launching.pod"),
}

# The others name secrets that they use and do not show, or files of another machine.
_SKETCHY = _RIGHTS | _INSTRUMENTS | _SESSIONS | _REPEATS

ROWS = {names: row._replace(sketchy=True) for names, row in _SKETCHY.items()} | _SURROUNDINGS | _ELSEWHERE
