// Finding the program, which npm installs as an optional dependency for each architecture.

/** @returns {string} its path */
function findProgram() {
  if (process.env.IOS_SAFARI_BIN) return process.env.IOS_SAFARI_BIN;
  const machine = `${process.platform}-${process.arch}`;
  if (!['linux-x64', 'linux-arm64'].includes(machine)) {
    throw new Error(`ios-safari runs on Linux for x64 and arm64, and this is ${machine}: use WSL or a container`);
  }
  try {
    return require.resolve(`ios-safari-${machine}/ios-safari`);
  } catch {
    throw new Error(
      `the package ios-safari-${machine}, which has the program, is not installed: ` +
        'install again without --omit=optional, or give the path of the program in IOS_SAFARI_BIN',
    );
  }
}

module.exports = { findProgram };
