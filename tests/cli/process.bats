#!/usr/bin/env bats
# Life as a process: in containers, and on the pipes that other programs hand over.

load helpers

needs_namespaces() {
    unshare --map-root-user --pid --fork --mount true 2>/dev/null || skip 'namespaces are forbidden'
}

@test "as the first process of a container, a signal ends it with 128 and the signal's number" {
    needs_namespaces
    mkfifo slow.tmx
    local signal status
    for signal in 2 15; do
        # A shell starts its background jobs with SIGINT ignored.
        env --default-signal unshare --map-root-user --pid --fork "$TMRENDER" slow.tmx -o out.png 3>&- &
        # Opening the pipe returns once tmrender reads it, by when its handlers are in place.
        exec 4>slow.tmx
        kill "-$signal" "$(<"/proc/$!/task/$!/children")"
        status=0
        wait $! || status=$?
        exec 4>&-
        assert_like "$status" $((128 + signal))
    done
    [[ ! -e out.png ]]
}

# on_nonblocking_pipes ARGUMENT...: passes standard input on once the program has found its pipe
# empty, and passes its output on once it has found that pipe full.
on_nonblocking_pipes() {
    /usr/bin/python3 -c 'import os, select, subprocess, sys, time
def wait_until(condition):
    while child.poll() is None and not condition():
        time.sleep(0.01)
def is_asleep():
    return "\nState:\tS" in open(f"/proc/{child.pid}/status").read()
def is_full():
    return not select.select([], [out_writer], [], 0)[1]
in_reader, in_writer = os.pipe()
out_reader, out_writer = os.pipe()
os.set_blocking(in_reader, False)
os.set_blocking(out_writer, False)
child = subprocess.Popen(sys.argv[1:], stdin=in_reader, stdout=out_writer, stderr=out_writer)
os.close(in_reader)
wait_until(is_asleep)
with open(in_writer, "wb") as pipe:
    pipe.write(sys.stdin.buffer.read())
wait_until(lambda: is_full() and is_asleep())
os.close(out_writer)
sys.stdout.buffer.write(open(out_reader, "rb").read())
sys.exit(child.wait())' "$TMRENDER" "$@"
}

@test "non-blocking pipes are waited for" {
    local arguments
    map "$(objects "$(repeated 5000 '<object name="door" width="3" height="3"/>')")" >many.tmx
    for arguments in 'info -' 'info - --json' '- --scale 40 --format bmp -o -'; do
        read -ra arguments <<<"$arguments"
        "$TMRENDER" "${arguments[@]}" <many.tmx >want
        (($(wc -c <want) > 65536))
        on_nonblocking_pipes "${arguments[@]}" <many.tmx >got
        cmp want got
    done
}

@test "a non-blocking pipe loses no message" {
    seq -f 'a-map-that-is-not-there-%g.tmx' 2000 >list
    local status=0
    on_nonblocking_pipes --files-from - -o out/ <list >got || status=$?
    assert_like "$status, $(grep -c 'No such file' got)" '2, 2000'
}

# threads_under_quota MICROSECONDS ARGUMENT...: how many threads a render starts, where both
# versions of control groups allow that much time in each 100,000.
threads_under_quota() {
    # shellcheck disable=SC2016 # The inner shell expands them.
    unshare --map-root-user --mount bash -ec 'mount -t tmpfs none /sys/fs/cgroup
        mkdir /sys/fs/cgroup/cpu
        echo "$1 100000" >/sys/fs/cgroup/cpu.max
        echo "${1/max/-1}" >/sys/fs/cgroup/cpu/cpu.cfs_quota_us
        echo 100000 >/sys/fs/cgroup/cpu/cpu.cfs_period_us
        strace -o calls -e trace=clone,clone3 "${@:2}"' \
        bash "$1" "$TMRENDER" "$SAMPLES/island.tmx" --scale 4 -o out.png "${@:2}"
    grep -c '^clone.* = [0-9]' calls
}

@test "a container's processor quota sets the default number of threads" {
    needs_namespaces
    skip_if_sanitized 'sanitizers do not run under strace'
    (($(nproc) > 1)) || skip 'there is one processor'
    assert_like "$(threads_under_quota 50000)" 0
    assert_like "$(threads_under_quota 100000)" 0
    assert_like "$(threads_under_quota 150000)" 1
    assert_like "$(threads_under_quota max)" '[1-9]*'
    assert_like "$(threads_under_quota 50000 --jobs 3)" 2
}
