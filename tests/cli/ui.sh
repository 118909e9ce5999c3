# mlab ui, asked by tools/httpask.c. tests/browser/ drives its page.

# eventually COMMAND...: waits for it to succeed.
eventually() {
    tries=0
    until "$@"; do
        [ $((tries += 1)) -lt 1000 ] || fail "never: $*"
        sleep 0.05
    done
}

# Sets pid, port and token.
start_window() {
    mkdir -p tmp
    : >address
    TMPDIR=$PWD/tmp mlab ui "$@" >address 2>log &
    pid=$!
    trap 'kill $pid 2>/dev/null || :' EXIT
    eventually grep -q token address
    matches address '^http://127\.0\.0\.1:[0-9]+/\?token=[0-9a-f]{32}$'
    port=$(sed 's|.*:\([0-9]*\)/.*|\1|' address)
    token=$(sed 's/.*=//' address)
}

# ask STATUS LINE...: sends a request's head, and keeps the answer in ./out.
ask() {
    wanted=$1
    shift
    { printf '%s\r\n' "$@" ''; printf %s "${body:-}"; } | httpask "$port" "${stalled:-0}" >out
    matches out "^HTTP/1.1 $wanted "
}

get() { ask "$1" "GET $2?token=$token${3:-} HTTP/1.1" "Host: 127.0.0.1:$port"; }

post() {
    body=${3:-}
    ask "$1" "POST $2?token=$token HTTP/1.1" "Host: localhost:$port" \
        "Origin: http://localhost:$port" "Content-Length: ${#body}"
    body=
}

output_has() { get 200 /output && grep -qF -e "$1" out; }

test_every_page_needs_the_token() {
    start_window
    get 200 /
    has out "frame-ancestors 'none'"
    for path in / /choices /help /output /report /nothing; do
        for query in '' '?token=' "?token=${token}0" "?token=${token%?}x" "?xtoken=$token"; do
            ask 403 "GET $path$query HTTP/1.1" "Host: 127.0.0.1:$port"
        done
    done
    ask 403 "POST /run HTTP/1.1" "Host: localhost" "Origin: http://localhost"
    has out "token is wrong"
}

test_each_start_has_a_new_token_and_a_busy_port_is_refused() {
    start_window
    run 2 mlab ui --port "$port"
    has err "cannot listen on port $port"
    run 2 mlab ui --port 65536
    first=$token
    kill "$pid"
    start_window
    [ "$token" != "$first" ] || fail "the same token twice"
}

test_it_listens_on_loopback_alone() {
    [ -r /proc/net/tcp ] || skip "needs /proc/net/tcp"
    start_window
    grep ":$(printf %04X "$port") 00000000:0000 0A" /proc/net/tcp >out
    matches out ' (0100007F|7F000001):'
}

test_another_host_or_origin_is_refused() {
    start_window
    for host in "other.invalid:$port" "127.0.0.1.invalid:$port" "localhost:$port@x" 127.0.0.11 ''; do
        ask 403 "GET /?token=$token HTTP/1.1" "Host: $host"
        has out "The Host"
    done
    ask 403 "GET /?token=$token HTTP/1.0"
    ask 400 "GET /?token=$token HTTP/1.1" "Host: other.invalid" "Host: localhost:$port"
    for origin in "Origin: http://other.invalid" "Origin: null" "Origin: http://localhost:${port}0" \
        "Origin: https://localhost:$port" "Accept: no origin"; do
        ask 403 "POST /stop?token=$token HTTP/1.1" "Host: localhost:$port" "$origin"
        has out "The Origin"
    done
    ask 403 "GET /output?token=$token HTTP/1.1" "Host: localhost:$port" "Origin: null"
    get 405 /run
    post 200 /stop
}

test_no_file_is_served_by_its_path() {
    echo private >notes.txt
    start_window
    for path in /notes.txt "/$PWD/notes.txt" /report/../notes.txt /%2e%2e/notes.txt /report; do
        get 404 "$path"
    done
}

test_it_stays_up_under_bad_and_stalled_requests() {
    start_window
    ask 400 "nonsense"
    ask 431 "GET / HTTP/1.1" "Cookie: $(printf %070000d 0)"
    ask 413 "POST /run HTTP/1.1" "Content-Length: 99999999999999999999999"
    ask 501 "POST /run HTTP/1.1" "Transfer-Encoding: chunked"
    httpask "$port" <"$ROOT/mlab" >out
    printf 'POST /run HTTP/1.1\r\nContent-Length: 9\r\n\r\n{' | httpask "$port" >out
    get 400 /output '&from=-1'
    get 200 /output '&from=99999999999'
    stalled=150
    get 200 /choices
    has out '"explicit:best"'
}

test_each_control_is_an_option_of_mdriver() {
    start_window
    post 200 /command '{"allocators": ["mm", "tlsf"], "trace": "a b", "check": "c", "libc": true,
        "directory": "5", "debug": "2", "verbose": "0", "timeout": "0.5"}'
    matches out "mdriver'? --alloc mm,tlsf -f 'a b' -c c -l --traces 5 -d 2 -v 0 --timeout 0.5 --html"
    for form in '{"verbose": "--gdb"}' '{"debug": "3"}' '{"timeout": "0"}' '{"trace": ""}' '[]' '{' \
        '{"allocators": []}' '{"allocators": ["--mm"]}' '{"lib": "x.so"}' '{"libc": false}'; do
        post 400 /run "$form"
    done
    output_has "Run-State: idle"
    get 200 /help
    has out "Usage: mdriver"
}

test_a_run_gives_output_and_a_report_and_no_name_reaches_a_shell() {
    name='--json $(touch x); `touch x` >x'
    echo 'a 0 24' >"./$name"
    start_window
    post 200 /run "{\"check\": \"$name\"}"
    eventually output_has "Run-State: ended"
    has out "Run-Status: 0"
    has out "$name"
    [ ! -e x ] || fail "a shell ran"
    get 200 /report
    has out "Content-Security-Policy: sandbox"
    has out '"pictures":[{'
    post 200 /run '{"check": "missing.rep"}'
    eventually output_has "Run-Status: 2"
    get 404 /report
}

test_stop_ends_a_run_and_nothing_is_left_behind() {
    mkfifo never.rep
    start_window
    post 200 /run '{"check": "never.rep"}'
    post 409 /run '{}'
    post 200 /stop
    eventually output_has "Run-State: stopped"
    post 200 /run '{"check": "never.rep"}'
    kill "$pid"
    wait "$pid" || :
    same "$(ls tmp)" ""
}
