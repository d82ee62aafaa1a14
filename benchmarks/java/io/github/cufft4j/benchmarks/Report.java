package io.github.cufft4j.benchmarks;

import io.github.cufft4j.Device;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Prints the tables named on the command line, or all of them. Times are in microseconds. */
public final class Report {
  private Report() {}

  public static void main(String[] args) {
    Map<String, Runnable> tables = new LinkedHashMap<>();
    tables.put("arrays", FftTables::arrays);
    tables.put("resident", FftTables::resident);
    tables.put("open", FftTables::open);
    tables.put("adapter", AdapterTable::print);
    tables.put("cpu", FftTables::cpu);
    tables.put("operations", CuPyTables::operations);
    tables.put("turbulence", CuPyTables::turbulence);
    tables.put("java", FormulaTables::againstJava);
    tables.put("bandwidth", FormulaTables::bandwidth);
    tables.put("bins", CuPyTables::binning);
    tables.put("reach", FormulaTables::reach);
    tables.put("walls", CuPyTables::walls);
    tables.put("sparse", CuPyTables::sparse);
    tables.put("points", ScatterTables::onGpu);
    tables.put("finufft", ScatterTables::onCpu);
    tables.put("neighbours", NeighbourTable::print);
    tables.put("broadcasts", NeighbourTable::onCpu);
    tables.put("sweep", Sweep::print);
    tables.put("fused", FusedTables::print);
    tables.put("gains", FusedTables::sweep);
    tables.put("growth", GrowthTable::print);
    List<String> wanted = args.length == 0 ? List.copyOf(tables.keySet()) : List.of(args);
    if (!tables.keySet().containsAll(wanted)) {
      throw new IllegalArgumentException("the tables are " + tables.keySet() + ", given " + wanted);
    }
    try (Device dev = Device.open()) {
      System.out.printf(
          "%s, %d cores, JDK %s%n",
          dev, Runtime.getRuntime().availableProcessors(), Runtime.version());
      HostCheck.refuseIfSlowed(dev);
      wanted.forEach(name -> tables.get(name).run());
    }
  }
}
