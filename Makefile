# The binary needs no C library, and tests share its build cache.
export CGO_ENABLED := 0

# How many packages of end-to-end tests run at once. One alone mostly waits for its phone.
JOBS := 2
# The longest go first, so that no core is idle at the end.
END_TO_END := ./tests/rules ./tests/simulator ./tests/...

.PHONY: build demo test test-end-to-end test-packages test-slow test-debian13 test-engines test-frameworks test-vm race lint docs timelines compat-table bench corpus reports dist

build:
	go build -buildvcs=auto -o bin/ios-safari ./cmd/ios-safari

# The example page is broken on purpose, so the check must end with status 1.
demo: build
	@.ci/packages sim
	bin/ios-safari check --device sim --out out/demo examples/chat.html; test $$? -eq 1

# Go's test cache cannot see the sources of the binary that the tests build, nor WebKit and QEMU.
test:
	@.ci/packages sim test
	$(MAKE) --no-print-directory --jobs 2 --keep-going test-end-to-end test-packages

test-end-to-end:
	go test -count 1 -p $(JOBS) -timeout 18m $(END_TO_END)

test-packages:
	go test -count 1 $$(go list ./... | grep -v /tests/)

# The facts go alone: some are about tens of milliseconds, and a busy machine stretches those. SKIP names tests to leave out.
test-slow:
	@.ci/packages sim test
	go test -count 1 -p $(JOBS) -timeout 25m -run '_Slow$$' -skip '$(SKIP)' $$(go list $(END_TO_END) | grep -v /tests/facts)
	go test -count 1 -timeout 18m -run '_Slow$$' ./tests/facts

# The quick end-to-end tests on a newer WebKitGTK.
test-debian13:
	.ci/debian13 $(MAKE) --no-print-directory test-end-to-end END_TO_END='$(END_TO_END)'

# Everything on each WebKitGTK that is called tested: this machine's, which on Debian 12 is 2.50, then 2.52 and 2.54.
EVERYTHING = $(MAKE) --no-print-directory --keep-going test test-slow corpus
test-engines:
	@failed=; \
	$(EVERYTHING) || failed="$$failed this-machine"; \
	.ci/debian13 --main --with test $(EVERYTHING) || failed="$$failed debian13-main"; \
	.ci/debian13 --with test $(EVERYTHING) || failed="$$failed debian13"; \
	test -z "$$failed" || { echo "It failed on:$$failed" >&2; exit 1; }

# These start development servers, and take too long for CI.
test-frameworks:
	@.ci/packages sim node
	go test -count 1 ./tests/rules -run 'TestFindingsNameTheirLines|TestAnAppOfRadix' -frameworks

test-vm:
	@tests/sim-vm

race:
	@.ci/race

lint:
	@.ci/lint

docs:
	go test ./internal/tools ./cmd/ios-safari -run TestReferenceIsCurrent -update
	go test ./internal/rules -run TestManualIsCurrent -update

timelines:
	go test ./tests/rules -count 1 -run TestRulesFindWhatEachPageSays_Slow -save-timelines

compat-table:
	@.ci/packages node
	npm install --prefix .tools/compat --ignore-scripts --no-save --loglevel error @mdn/browser-compat-data@8.1.9
	go run ./internal/compat/generate .tools/compat/node_modules/@mdn/browser-compat-data/data.json >.tools/compat/table.tsv
	mv .tools/compat/table.tsv internal/compat/table.tsv

bench: build
	@.ci/packages sim bench
	cd tests/bench && npm ci --ignore-scripts --loglevel error
	go run ./tests/bench $(BENCH)
	$(if $(BENCH),,tests/sim-vm --bench)

corpus: build
	@.ci/packages sim node
	go run ./tests/corpus $(CORPUS)

# RUNS=10 shows whether each verdict is the same on every run. ONLY=vaul chooses by name.
reports:
	@.ci/packages sim node
	go test ./tests/rules -count 1 -v -timeout 3h -run 'PublicReports/$(ONLY)' -reports $(or $(RUNS),1)

dist:
	@.ci/dist
