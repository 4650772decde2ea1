#!/usr/bin/env node
// Runs the binary that this file is named after, from the package for this platform.
"use strict";

const { spawnSync } = require("node:child_process");
const path = require("node:path");
const { optionalDependencies, version } = require("../package.json");

// What the binaries themselves exit with when they cannot run. A hook's 2 would block.
const COULD_NOT_RUN = 3;

const name = path.basename(__filename, ".js");
const platform = `${process.platform}-${process.arch}`;
const dependency = `subagent-gate-${platform}`;

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`${name}: ${message}`);
  process.exit(COULD_NOT_RUN);
}

/** @returns {string} */
function platformPackage() {
  if (!(dependency in optionalDependencies)) {
    fail(`there is no package for ${platform}. Build from source with ./install.sh.`);
  }
  try {
    return path.dirname(require.resolve(`${dependency}/package.json`));
  } catch {
    fail(
      `the package ${dependency}, which holds the binaries for this machine, is not installed. ` +
        `Check that your registry has version ${version} of it, and install without --omit=optional.`,
    );
  }
}

const file = process.platform === "win32" ? `${name}.exe` : name;
const binary = path.join(platformPackage(), "bin", file);
const { error, signal, status } = spawnSync(binary, process.argv.slice(2), { stdio: "inherit" });
if (error) {
  fail(`${dependency} is damaged; install it again (${error.message})`);
}
if (signal) {
  process.kill(process.pid, signal);
}
process.exit(status ?? COULD_NOT_RUN);
