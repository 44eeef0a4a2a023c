//! A brain and all that it starts, as one thing that cannot outlive the runner.

pub use platform::Group;

#[cfg(unix)]
mod platform {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};

    /// A process group, led by a shell that kills it when its input closes. Only the runner
    /// holds that pipe, so this works even if the runner is killed outright.
    pub struct Group {
        guard: Child,
    }

    impl Group {
        pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
            let guard = Command::new("/bin/sh")
                .args(["-c", "trap '' HUP INT TERM; read _; kill -s KILL 0"])
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .process_group(0)
                .spawn()?;
            let group = Self { guard };
            let child = command.process_group(group.guard.id() as i32).spawn()?;
            Ok((group, child))
        }

        pub fn set_suspended(&self, _: &Child, is_suspended: bool) {
            let leader = self.guard.id() as libc::pid_t;
            // SAFETY: neither call touches memory. The guard has not been waited for, so its id,
            // which is also the group's, cannot have passed to another process.
            unsafe {
                libc::killpg(leader, if is_suspended { libc::SIGSTOP } else { libc::SIGCONT });
                // The guard has to stay awake, to see the runner die.
                libc::kill(leader, libc::SIGCONT);
            }
        }
    }

    impl Drop for Group {
        fn drop(&mut self) {
            // Waiting closes the guard's input first.
            self.guard.wait().ok();
        }
    }
}

#[cfg(windows)]
mod platform {
    use std::io;
    use std::os::windows::io::{AsRawHandle, RawHandle};
    use std::os::windows::process::CommandExt;
    use std::process::{Child, Command};

    use win32job::{ExtendedLimitInfo, Job};

    /// Keeps Ctrl-C from reaching the brain, which would then seem to have crashed.
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

    /// A job object, which Windows empties when its last handle closes.
    pub struct Group {
        _job: Job,
    }

    impl Group {
        pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
            let limits = &mut ExtendedLimitInfo::new();
            let job = Job::create_with_limit_info(limits.limit_kill_on_job_close())?;
            let child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
            // This fails only for a brain that has exited already, which the referee will see.
            job.assign_process(child.as_raw_handle() as isize).ok();
            Ok((Self { _job: job }, child))
        }

        /// Windows cannot suspend a job, so this stops only the first process, as the judge does.
        pub fn set_suspended(&self, child: &Child, is_suspended: bool) {
            let call = if is_suspended { NtSuspendProcess } else { NtResumeProcess };
            // SAFETY: each takes only a process handle, which `child` keeps open.
            unsafe { call(child.as_raw_handle()) };
        }
    }

    #[link(name = "ntdll")]
    unsafe extern "system" {
        fn NtSuspendProcess(process: RawHandle) -> i32;
        fn NtResumeProcess(process: RawHandle) -> i32;
    }
}
