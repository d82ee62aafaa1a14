package io.github.cufft4j;

/**
 * A set of at most a known number of arrays, by identity. A volume has tens of thousands of rows,
 * and IdentityHashMap's scattered reference stores take as long as the transform; this scatters
 * ints.
 */
final class IdentitySet {
  private final Object[] members;
  private final int[] hashes;
  // One more than an index into the members; 0 is empty.
  private final int[] table;
  private int size;

  IdentitySet(long capacity) {
    members = new Object[Shapes.javaLength(capacity)];
    hashes = new int[members.length];
    table = new int[Shapes.javaLength(4L * Integer.highestOneBit(members.length + 1))];
  }

  /** Adds them in order, and returns the index of the first that was already there, or -1. */
  int addAll(Object[] arrays) {
    int first = size;
    System.arraycopy(arrays, 0, members, first, arrays.length);
    size += arrays.length;
    // A loop of its own, so that its cache misses overlap.
    for (int i = first; i < size; i++) {
      hashes[i] = System.identityHashCode(members[i]);
    }
    for (int i = first; i < size; i++) {
      int slot = find(members[i], hashes[i]);
      if (table[slot] != 0) {
        return i - first;
      }
      table[slot] = i + 1;
    }
    return -1;
  }

  boolean contains(Object array) {
    return table[find(array, System.identityHashCode(array))] != 0;
  }

  private int find(Object array, int hash) {
    int slot = hash & (table.length - 1);
    while (table[slot] != 0 && members[table[slot] - 1] != array) {
      slot = (slot + 1) & (table.length - 1);
    }
    return slot;
  }
}
