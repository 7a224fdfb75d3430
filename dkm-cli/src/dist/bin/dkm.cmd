@echo off
rem Runs dkm. JAVA_HOME picks the JDK, and DKM_JAVA_OPTS adds options for it.
setlocal
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java"
rem Java refuses two collectors, so ours gives way to any that the machine or the user picks.
set "COLLECTOR=-XX:+UseSerialGC"
set | findstr /r /c:"JAVA[A-Z_]*OPT[A-Z]*=.*-XX:+Use[A-Za-z0-9]*GC\>" >nul && set "COLLECTOR="
"%JAVA%" "@%~dp0jvm.options" %COLLECTOR% %DKM_JAVA_OPTS% -cp "%~dp0..\lib\*" dev.dkm.cli.Main %*
exit /b %ERRORLEVEL%
