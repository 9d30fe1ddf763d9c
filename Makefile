.PHONY: demo test lint

# Options go in ARGS: make demo ARGS="--keep --lang es"
demo:
	@scripts/setup.sh demo
	@cargo run --locked -- demo $(ARGS)

test: lint
	cargo test --locked --workspace

lint:
	@scripts/setup.sh test
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	cargo xtask check
	npm --prefix tests/judges run --silent lint
	shellcheck .ci/run $$(git ls-files '*.sh')
	flake8 --max-line-length 100 $$(git ls-files '*.py')
