"""Settings for a Spark cluster of separate processes on this machine, for the tests and the benchmark."""

import shlex
from pathlib import Path

import pyspark


def environment(executors: int, scratch: Path, python: str) -> dict[str, str]:
    """With these variables, the next session starts that many executors of one core. All listen on loopback alone."""
    home = Path(pyspark.__path__[0])
    settings = {
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.host": "127.0.0.1",
        "spark.local.dir": str(scratch),
        "spark.log.level": "ERROR",
        "spark.scheduler.maxRegisteredResourcesWaitingTime": "300s",
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.cores.max": str(executors),
        "spark.sql.warehouse.dir": str(scratch / "warehouse"),
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    arguments = ["--master", f"local-cluster[{executors},1,1024]"]
    for name, value in settings.items():
        arguments += ["--conf", f"{name}={value}"]
    return {
        "PYSPARK_PYTHON": python,
        "PYSPARK_SUBMIT_ARGS": shlex.join([*arguments, "pyspark-shell"]),
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_HOSTNAME": "127.0.0.1",
        "SPARK_LOCAL_IP": "127.0.0.1",
        # The launcher of executors cannot work this out from a PySpark that pip installed.
        "SPARK_SCALA_VERSION": next(home.glob("jars/spark-core_*")).name.split("_")[1].split("-")[0],
    }
