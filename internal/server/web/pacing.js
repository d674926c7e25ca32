// How often the page repeats its work.

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Returns `work` such that calls during one run share a single further run, a little later.
 * @param {() => Promise<void>} work
 * @param {number} gap in milliseconds
 */
export function coalesced(work, gap) {
  let last = Promise.resolve();
  /** @type {Promise<void> | undefined} */
  let queued;
  return () => {
    if (!queued) {
      queued = last.then(() => ((queued = undefined), work()));
      last = queued.catch(() => {}).then(() => pause(gap));
    }
    return queued;
  };
}
