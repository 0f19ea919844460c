"""The shell's own commands, coreutils and the other everyday Unix programs."""

from swc_runtime.engine.programs.program import DESTROYS, FACTS, OTHER, READS, Program, alias


def _viewer(flags: str = "", prints: str = "") -> Program:
    return Program("reads", flags, "read", prints=prints)


_CONTEXT = "-A|--after-context= -B|--before-context= -C|--context= -m|--max-count="
_TARGET = "-t|--target-directory=target -T|--no-target-directory:onto -S|--suffix="

ROWS = {
    ":, true, false, echo, test, [, [[, ((, let, sleep, wait, exit, return, break, continue, shift": READS,
    "cd, pushd, popd, dirs, jobs, umask, ulimit, clear, tput, yes, expr, bc, cal, help, tr": READS,
    "basename, dirname, unset, unalias, getopts": READS,
    "pwd, whoami, id, groups, uname, arch, nproc, uptime, free, df, tty, locale, getconf": FACTS,
    "seq": Program("reads", prints="facts", plain="-w --equal-width"),
    "which, whereis, type, lscpu, lsblk, lsb_release, sw_vers, who, pgrep, pidof, lsof, netstat": FACTS,
    "w, top, vmstat, iostat, getent, dig, nslookup, host, pkg-config, dpkg-query, pstree": READS,
    "date": Program("reads", "-s|--set=runs -f|--file=read -d|--date= -I? -r="),
    "hostname": Program("reads", reader="queries.lists_when_bare", prints="facts"),
    "ss": Program("reads", "-K|--kill:runs -D|--diag=output"),
    "man": Program("reads", "-P|--pager=runs-value -H|--html?runs -C=runs"),
    "ps": Program(
        "reads", "-o|-O|--format= -p|--pid= -u|-U|--user= -C= --sort= -E:environment", reader="environment.ps"
    ),
    "printf": Program("reads", reader="environment.printf"),
    "read, mapfile, readarray": Program(
        "reads", "-a=array -d= -n= -N= -p= -u=descriptor -i= -O= -s: -C=runs", reader="environment.read"
    ),
    "export, declare, typeset, local, readonly": Program(
        "reads", "-p:show -n:reference -f|-F:functions", reader="environment.declare"
    ),
    "set": Program("reads", reader="environment.set_"),
    "shopt": Program("reads", reader="environment.shopt"),
    "hash": Program("reads", "-p=runs"),
    "alias": Program("reads", reader="environment.alias"),
    "compgen": Program("reads", "-e|-v:environment -A=environment -C|-F|-W=runs"),
    "printenv": Program("reads", "", "variable", default="*"),
    "envsubst": Program("reads", "", "variable", reader="environment.envsubst"),
    "mktemp": Program("reads", "-p=folder-in --tmpdir?folder-in -t:scratch --suffix=", reader="files.mktemp"),
    "ls, dir, vdir, eza, exa, lsd": Program(
        "reads",
        "-I|--ignore= -w|--width= -R|--recursive:deep -a|-A|--all:hidden",
        "list",
        ".",
        reader="searching.ls",
    ),
    "tree": Program("reads", "-o=output -L= -I= -P= -R:runs --filelimit=", "list", "."),
    "du": Program("reads", "-d|--max-depth= --exclude= -B= -t= --files0-from=read", "list", "."),
    "stat": Program("reads", "-c|--format= --printf=", "list"),
    "realpath, readlink": Program("reads", "--relative-to=", "list", prints="facts"),
    "file": Program("reads", "-C|--compile:rewrites -f|--files-from=read -m=read", "list"),
    "cloc, tokei, scc": Program("reads", "--out|--report-file|--output=output", "list", "."),
    "cat, zcat, bzcat, xzcat, zstdcat, more, rev, tsort, ldd, nm, readelf, objdump": _viewer(),
    "md5sum, sha1sum, sha256sum, sha512sum, b2sum, cksum, md5, sum": _viewer(prints="facts"),
    "shasum": _viewer("-a=", "facts"),
    "wc": _viewer("--files0-from=read", "facts"),
    "head, tail": _viewer("-n|--lines= -c|--bytes= -s= --pid=", "lines"),
    "tac": _viewer("-s=", "lines"),
    "less": _viewer("-o|-O|--log-file|--LOG-FILE=output"),
    "bat, batcat": _viewer("--pager=runs -l|--language= -r|--line-range= --style= --theme="),
    "nl": _viewer("-b= -w= -s= -v= -n= -i="),
    "cut": _viewer("-d|--delimiter= -f|--fields= -c|--characters= -b|--bytes="),
    "paste": _viewer("-d|--delimiters="),
    "column": _viewer("-s= -c= -o= -N="),
    "fold, fmt, pr": _viewer("-w|--width="),
    "expand, unexpand": _viewer("-t="),
    "comm, cmp": _viewer(),
    "join": _viewer("-t= -1= -2= -j= -o= -a= -v= -e="),
    "od, hexdump, hd, strings": _viewer("-A= -t= -N= -j= -n= -s= -e="),
    "numfmt": READS,
    "base64, base32": _viewer("-w|--wrap= -o|--output=output"),
    "iconv": _viewer("-f|--from-code= -t|--to-code= -o|--output=output"),
    "shuf": _viewer("-n= -i= -o|--output=output", "lines"),
    "sort": _viewer(
        "-o|--output=output --compress-program=runs -k|--key= -t|--field-separator= -S= -T= "
        "--files0-from=read",
        "lines",
    ),
    "uniq": Program("reads", "-f= -s= -w=", "read output", prints="lines"),
    "xxd": Program("reads", "-l|-len= -s|-seek= -c|-cols= -g= -o= -n=", "read output"),
    "xmllint": Program("reads", "--output|-o=output --xpath= --shell:runs", "read", clusters=False),
    "diff, colordiff": Program(
        "reads",
        "-U= -C= -I= -W= -x|--exclude=exclude -L|--label= --from-file|--to-file=read -r|--recursive:deep",
        "text",
        reader="searching.diff",
    ),
    "grep, egrep, fgrep, zgrep, ggrep": Program(
        "reads",
        f"-e|--regexp=script -f|--file=scriptfile {_CONTEXT} -r|--recursive:deep "
        "-R|--dereference-recursive:follow -d|--directories=directories --include=include --exclude=exclude "
        "--exclude-dir=exclude-dir -l|-L|--files-with-matches|--files-without-match:names "
        "-o|--only-matching:parts --label=parts",
        reader="searching.grep",
    ),
    "rg": Program(
        "reads",
        f"-e|--regexp=script -f|--file=scriptfile {_CONTEXT} --pre=runs-value --hostname-bin=runs "
        "-g|--glob=include "
        "--iglob=any-case -t|--type=type -T|--type-not= --type-add=new-type -.|--hidden:hidden "
        "--no-ignore|--no-ignore-vcs:ignored -u|--unrestricted:unrestricted -L|--follow:follow "
        "-d|--max-depth=depth --files:files --type-list:files -l|--files-with-matches:names -j|--threads= "
        "-M|--max-columns= -r|--replace=parts -o|--only-matching:parts -E|--encoding= --color= --colors= "
        "--sort= --sortr= --max-filesize= --engine= --ignore-file= --pre-glob= "
        "--glob-case-insensitive:new-type",
        reader="searching.ripgrep",
    ),
    "ag, ack": Program(
        "reads",
        f"{_CONTEXT} --pager=runs --hidden:hidden -u|--unrestricted:everything -l:names -G= --ignore=",
        reader="searching.ripgrep",
    ),
    "find, gfind": Program("reads", reader="searching.find"),
    "fd, fdfind": Program(
        "reads",
        "-e|--extension=extension -t|--type= -d|--max-depth=depth -E|--exclude=exclude -H|--hidden:hidden "
        "-I|--no-ignore:ignored -u|--unrestricted:everything -L|--follow:follow --base-directory=chdir "
        "-x|--exec|-X|--exec-batch:exec -S|--size= --changed-within= --color=",
        reader="searching.fd",
    ),
    "sed, gsed": Program(
        "reads",
        "-e|--expression=script -f|--file=scriptfile -i|-I|--in-place?in-place -l=",
        reader="scripts.sed",
    ),
    "awk, gawk, mawk, nawk": Program(
        "reads",
        "-F|--field-separator= -v|--assign= -f|--file|-E|--exec=scriptfile -e|--source=script "
        "-i|--include=in-place -l|--load=runs -o|-p|-d|--pretty-print|--profile|--dump-variables?rewrites",
        reader="scripts.awk",
    ),
    "jq, gojq, jaq": Program(
        "reads",
        "-f|--from-file=scriptfile --arg|--argjson# --slurpfile|--rawfile#read --indent= -L= "
        "-i|--in-place:in-place",
        reader="scripts.jq",
    ),
    "yq": Program(
        "reads",
        "-i|--inplace|--in-place:in-place -s|--split-exp=rewrites -o|--output-format= -p|--input-format= "
        "-I|--indent= --from-file=scriptfile",
        reader="scripts.jq",
    ),
    "tee, sponge": Program("reads", "", "output"),
    "dd": Program("reads", reader="files.dd"),
    "mkdir": Program("files", "-m|--mode=", "folder"),
    "touch": Program("files", "-d|--date= -r|--reference= -t=", "touch"),
    "rm": Program("files", "-r|-R|--recursive:destroys", "delete"),
    "rmdir, unlink, trash": Program("files", "", "delete"),
    "cp": Program("files", f"{_TARGET} -l|--link:link -s|--symbolic-link:symlink", "copy"),
    "install": Program("files", f"{_TARGET} -m|--mode= -o= -g= -d:folders --strip-program=runs", "copy"),
    "mv": Program("files", _TARGET, "move"),
    "ln, link": Program("files", f"{_TARGET} -s|--symbolic:symlink", "link"),
    "rsync": Program(
        "other",
        "--delete|--delete-after|--delete-before|--delete-during|--delete-excluded:destroys "
        "-e|--rsh=runs-value --remove-source-files:destroys --exclude= --include= -n|--dry-run:dry",
        "copy",
        alters=True,
    ),
    "scp": Program("other", "-i= -P= -o= -F=", "mention"),
    "chmod": Program("other", "", "text touch", reader="files.chmod", alters=True),
    "chown, chgrp": Program("other", "", "text touch", alters=True),
    "truncate": Program("destroys", "-s|--size= -r|--reference=", "write"),
    "shred, srm, wipe": Program("destroys", "-n= -s=", "write"),
    "rimraf": Program("destroys", "", "delete"),
    "mkfs, mkfs.ext4, wipefs, fdisk, dropdb": DESTROYS,
    "patch": Program(
        "rewrites",
        "-i|--input=patch -d|--directory=chdir -o|--output=write -p|--strip=strip --dry-run:dry -F= -r= -z=",
        reader="files.patch",
    ),
    "apply_patch": Program("reads", reader="files.apply_patch"),
    "applypatch": alias("apply_patch"),
    "ed, red, ex, vi, vim, nvim, nano, emacs, dos2unix, unix2dos": Program("rewrites", "-c= --cmd=", "edit"),
    "sd": Program("rewrites", "-p|--preview:dry", "text text edit"),
    "rename": Program("rewrites", "-n:dry", "text delete"),
    "split, csplit": Program("other", "-l= -b= -n= -a= --filter=runs-value", "read text", alters=True),
    "tar, bsdtar": Program(
        "other",
        "-f|--file=archive -C|--directory=into -t|--list:list -x|--extract:extract -c|-r|-u|--create:create "
        "-O|--to-stdout:list --exclude=exclude --remove-files:destroys -T|--files-from=read "
        "-I|--use-compress-program|--to-command|--checkpoint-action|-F|--info-script|--rsh-command=runs-value",
        reader="files.tar",
    ),
    "unzip": Program("other", "-l|-t|-p|-v|-Z:dry -d=unpack", "read text", alters=True),
    "jar": Program("reads", "-J?runs", reader="files.jar", sketchy=True),
    "zipinfo, pdfinfo": _viewer(),
    "sdiff": _viewer("-o|--output=output --diff-program=runs -w= -I="),
    "zip": Program("other", "-x= -m:destroys", "write tree"),
    "gzip, gunzip, bzip2, bunzip2, xz, unxz, zstd": Program(
        "other", "-c|--stdout|-l|--list|-t|--test:dry", "consume", alters=True
    ),
    "curl": Program(
        "other",
        "-o|--output|-D|--dump-header|-c|--cookie-jar=write -T|--upload-file|-K|--config=read -H|--header= "
        "-d|--data|--data-binary|--data-urlencode|--json|-F|--form=attachment -X|--request= -u= -w= -A= -m=",
    ),
    "wget": Program("other", "-O|--output-document|-o=write -P=unpack --post-file|-i=read"),
    "kill, pkill, killall, open, xdg-open": OTHER,
    "sqlite3": Program("other", "-cmd= -separator=", "database text", clusters=False),
}
