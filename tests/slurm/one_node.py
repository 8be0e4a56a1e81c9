"""A real Slurm of one node, on loopback, with all its files in one folder. It needs no root."""
import contextlib
import getpass
import os
import socket
import subprocess
import time

CONFIGURATION = """
ClusterName=bench
SlurmctldHost={host}({address})
SlurmctldPort={controller_port}
SlurmdPort={node_port}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge.socket,cred_expire=5
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/pgid
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName={host} NodeAddr={address} CPUs=2
PartitionName=all Nodes=ALL Default=YES
"""


def wait_for(condition, what, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.2)


def free_ports(address):
    with socket.create_server((address, 0)) as one, socket.create_server((address, 0)) as other:
        return one.getsockname()[1], other.getsockname()[1]


class Cluster(contextlib.ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.environment = {key: value for key, value in os.environ.items()
                            if not key.startswith(("SLURM", "SBATCH", "SQUEUE", "SCANCEL"))}
        self.environment.update(SLURM_CONF=f"{folder}/slurm.conf",
                                PATH=f"{os.environ['PATH']}:/usr/sbin")

    def ask(self, *command):
        return subprocess.run(command, env=self.environment, check=True, text=True,
                              stdout=subprocess.PIPE).stdout.strip()

    def launch(self, *command):
        log = self.enter_context((self.folder / f"{command[0]}.log").open("w"))
        daemon = self.enter_context(
            subprocess.Popen(command, env=self.environment, stdout=log, stderr=log))
        self.callback(daemon.terminate)

    def start(self):
        folder, host = self.folder, socket.gethostname().split(".")[0]
        # The daemons cannot be given an address: they take that of the machine's name.
        address = socket.gethostbyname(socket.gethostname())
        assert address.startswith("127."), (
            f"Slurm would listen on {address}: give {host} a loopback address in /etc/hosts")
        self.ports = free_ports(address)
        (folder / "slurm.conf").write_text(CONFIGURATION.format(
            host=host, address=address, controller_port=self.ports[0], node_port=self.ports[1],
            user=getpass.getuser(), folder=folder))
        for name in "state", "spool":
            (folder / name).mkdir()

        self.ask("mungekey", f"--keyfile={folder}/munge.key")
        self.launch("munged", "--foreground", f"--socket={folder}/munge.socket",
                    *(f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed")))
        wait_for((folder / "munge.socket").exists, f"munged; see {folder}", 20)
        self.launch("slurmctld", "-D")
        self.launch("slurmd", "-D", "-N", host)
        wait_for(lambda: self.ask("sinfo", "-h", "-o", "%t") == "idle", f"slurmd; see {folder}", 60)
        self.callback(self.cancel_all)

    def wait_until_idle(self):
        wait_for(lambda: not self.ask("squeue", "-h"), "the jobs to end")

    def cancel_all(self):
        self.ask("scancel", "--partition=all")
        self.wait_until_idle()
