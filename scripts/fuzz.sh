#!/usr/bin/env bash
# Fuzzes each parser with libFuzzer under ASan and UBSan.   fuzz.sh [SECONDS EACH [TARGET...]]
# A finding is left in build-fuzz/; once it is fixed, it belongs in tests/fuzz_test.cpp.
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:-300}
targets=("${@:2}")
((${#targets[@]} > 0)) || targets=(table timestamps terms model_file)

scripts/packages.sh build fuzz
mkdir -p build-fuzz/{table,timestamps,terms,model_file}
clang++-19 -std=c++20 -O1 -gline-tables-only -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
  -D_GLIBCXX_ASSERTIONS -Iinclude -Itests -isystem /usr/include/eigen3 tests/fuzz/entry.cpp -lcsv -lz -lutf8proc -o build-fuzz/fuzz

printf 'A title\nid,timestamp,lon,lat\n"a ""b""",2021-03-04 05:06:07,1.5,-2\nb,2021-03-04T06:00Z,NA,3\n' >build-fuzz/table/commas
printf 'Year;Month;Day;x;y\r\n2021;3;4;1.234,5;TRUE\r\n\r\nTotal;;;1;2\r\n' >build-fuzz/table/semicolons
printf '2021-03-04T05:06:07.5+02:00;\n4 Mar 2021;5:06 pm\n' >build-fuzz/timestamps/words
printf '13/04/2021;23:59\n44259.25;\n20210304;0506\n1614834367;\n' >build-fuzz/timestamps/numbers
printf '1h 30min' >build-fuzz/timestamps/duration
printf 'mixture(sinusoidal(h, period=12, harmonics=2) + habitat:`a+b` + block(h, 21-6|12, 7-11))' >build-fuzz/terms/periodic
printf '~ spline(x, k=5, penalty=2):factor(z) + cyclic(h) + random(id) + quadratic(h) + hourly(h) + toward(g)' >build-fuzz/terms/smooth
cp examples/demo_model.json tests/fuzz/elaborate_model.json build-fuzz/model_file/

printf '%s\n' "${targets[@]}" | xargs -P "$(getconf _NPROCESSORS_ONLN)" -I{} sh -c \
  "PUGMARK_FUZZ={} build-fuzz/fuzz build-fuzz/{} -max_total_time=$seconds -timeout=10 -artifact_prefix=build-fuzz/{}- 2>build-fuzz/{}.log; status=\$?; echo {}: \$(tail -n 1 build-fuzz/{}.log); exit \$status"
