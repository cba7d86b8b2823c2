# For a folder of the tests that has npm packages: installs them, and builds its pages, unless that has been done.

packages: node_modules/.package-lock.json

node_modules/.package-lock.json: package-lock.json
	npm ci --ignore-scripts

dist: node_modules/.package-lock.json build.js src $(wildcard src/*)
	node build.js

.PHONY: packages
