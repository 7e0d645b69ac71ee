; The Windows installer and uninstaller. build.py gives the values that are not defined here.
; Neither ever touches the club's data, which is in %LOCALAPPDATA%\trikon.
; With /S they ask nothing, and end with status 2 rather than stop a night in play.

Target amd64-unicode
!if ${COMPRESSION} == fast
  SetCompress off
!else
  SetCompressor /SOLID lzma
  SetCompressorDictSize 32
!endif

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define PROGRAM "$INSTDIR\program"
!define LAUNCHER "-m league.site.launcher"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Trikon"
!define ERROR_ALREADY_EXISTS 183

Name Trikon
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Trikon"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation
RequestExecutionLevel user
ManifestDPIAware true
AllowSkipFiles off
ShowInstDetails nevershow
ShowUninstDetails nevershow
BrandingText "Trikon ${VERSION}"

!searchparse "${VERSION}." "" MAJOR "." MINOR "."
VIProductVersion "${MAJOR}.${MINOR}.0.0"
VIAddVersionKey /LANG=0 ProductName Trikon
VIAddVersionKey /LANG=0 FileDescription "Trikon Setup"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright ""

!define MUI_ICON trikon.ico
!define MUI_UNICON trikon.ico
!define MUI_WELCOMEFINISHPAGE_BITMAP side.bmp
!define MUI_WELCOMEPAGE_TITLE "Trikon ${VERSION}"
!define MUI_WELCOMEPAGE_TEXT "$(Welcome)"
!define MUI_FINISHPAGE_TITLE "$(Installed)"
!define MUI_FINISHPAGE_TEXT "$(NextTime)"
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_TEXT "$(OpenNow)"
!define MUI_FINISHPAGE_RUN_FUNCTION OpenTrikon
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(DataStays)"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES

; Windows' own language chooses.
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Russian

!macro Text name english russian
  LangString ${name} ${LANG_ENGLISH} "${english}"
  LangString ${name} ${LANG_RUSSIAN} "${russian}"
!macroend
!insertmacro Text Purpose \
  "Tournaments and leagues in Bank and Seka" \
  "Турниры и лиги по Банку и Секе"
!insertmacro Text Welcome \
  "$(Purpose).$\n$\nInstalling needs no internet and no administrator.$\n$\nIf Trikon is already here, it will be stopped and upgraded. The club's members, results and backups stay as they are." \
  "$(Purpose).$\n$\nДля установки не нужны ни интернет, ни права администратора.$\n$\nЕсли Trikon уже установлен, он будет остановлен и обновлён. Участники, результаты и резервные копии клуба сохранятся."
!insertmacro Text Installed "Trikon is installed" "Trikon установлен"
!insertmacro Text NextTime \
  "Open it with the Trikon shortcut on the desktop or in the Start menu. It appears in your browser." \
  "Открывайте его ярлыком Trikon на рабочем столе или в меню «Пуск». Он появится в вашем браузере."
!insertmacro Text OpenNow "Open Trikon now" "Открыть Trikon сейчас"
!insertmacro Text ResetPassword "Trikon - reset a lost password" "Trikon - сбросить забытый пароль"
!insertmacro Text DataStays \
  "This removes the program. The club's data and backups stay in $LOCALAPPDATA\trikon, and Trikon finds them if you install it again." \
  "Будет удалена только программа. Данные и резервные копии клуба останутся в $LOCALAPPDATA\trikon, и после новой установки Trikon их найдёт."
!insertmacro Text OldWindows "Trikon needs Windows 10 or later." "Для Trikon нужна Windows 10 или новее."
!insertmacro Text AlreadyOpen \
  "Trikon is already being installed or removed in another window." \
  "Trikon уже устанавливается или удаляется в другом окне."
!insertmacro Text Stopping "Stopping Trikon..." "Остановка Trikon..."
!insertmacro Text InPlay \
  "Trikon did not stop: a night may be in play. Stop it anyway?$\n$\nEvery move is saved, and play goes on when you open Trikon again." \
  "Trikon не остановился: возможно, идёт игра. Всё равно остановить?$\n$\nВсе ходы сохранены, и игра продолжится, когда вы снова откроете Trikon."
!insertmacro Text InUse \
  "Trikon's files are in use. Close its windows and try again, or restart the computer first." \
  "Файлы Trikon заняты. Закройте его окна и повторите или сначала перезагрузите компьютер."
!insertmacro Text NothingChanged "Nothing was changed." "Ничего не изменено."

!macro RequireOnlyOneOpen
  System::Call 'kernel32::CreateMutex(p 0, i 0, t "TrikonSetup") p .r0 ?e'
  Pop $0
  ${If} $0 = ${ERROR_ALREADY_EXISTS}
    MessageBox MB_OK|MB_ICONINFORMATION "$(AlreadyOpen)" /SD IDOK
    Abort
  ${EndIf}
!macroend

; Tries an instruction for ten seconds, since a virus scanner holds new files for a while, and then asks.
!macro Persist instruction give_up
  StrCpy $1 0
  ${Do}
    ClearErrors
    ${instruction}
    ${IfNot} ${Errors}
      ${Break}
    ${EndIf}
    Sleep 250
    IntOp $1 $1 + 1
    ${If} $1 = 40
      MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(InUse)" /SD IDCANCEL IDCANCEL ${give_up}
      StrCpy $1 0
    ${EndIf}
  ${Loop}
!macroend

; Stops Trikon and renames its folder, so that it is either whole or gone.
!macro SetProgramAside give_up
  ${If} ${FileExists} "${PROGRAM}\${PYTHON_DLL}.dll"
    DetailPrint "$(Stopping)"
    nsExec::Exec '"${PROGRAM}\python.exe" ${LAUNCHER} --stop'
    Pop $0
    ${If} $0 == 1
      MessageBox MB_YESNO|MB_ICONEXCLAMATION|MB_DEFBUTTON2 "$(InPlay)" /SD IDNO IDNO ${give_up}
      nsExec::Exec '"${PROGRAM}\python.exe" ${LAUNCHER} --stop --force'
      Pop $0
    ${EndIf}
    ; This cannot be opened for writing while anything runs on it, such as a command in a terminal.
    !insertmacro Persist 'FileOpen $0 "${PROGRAM}\${PYTHON_DLL}.dll" a' ${give_up}
    FileClose $0
  ${EndIf}
  ${If} ${FileExists} "${PROGRAM}\*.*"
    RMDir /r "${PROGRAM}.old"
    !insertmacro Persist 'Rename "${PROGRAM}" "${PROGRAM}.old"' ${give_up}
  ${EndIf}
!macroend

Function .onInit
  ${IfNot} ${AtLeastWin10}
    MessageBox MB_OK|MB_ICONSTOP "$(OldWindows)" /SD IDOK
    Abort
  ${EndIf}
  !insertmacro RequireOnlyOneOpen
FunctionEnd

Function un.onInit
  !insertmacro RequireOnlyOneOpen
FunctionEnd

Function OpenTrikon
  Exec '"${PROGRAM}\pythonw.exe" ${LAUNCHER}'
FunctionEnd

Section
  ; Unpack beside the old program first, so that a full disk or a power cut leaves that one working.
  RMDir /r "${PROGRAM}.new"
  SetOutPath "${PROGRAM}.new"
  SetDetailsPrint textonly
  File /r "${RUNTIME}/*"
  File /r "${TRIKON}/*"
  SetOutPath "$INSTDIR"
  !insertmacro SetProgramAside unchanged
  !insertmacro Persist 'Rename "${PROGRAM}.new" "${PROGRAM}"' put_back

  File trikon.ico
  File trikon.cmd
  File "${RUNTIME}/Licences.txt"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName Trikon
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\trikon.ico"
  WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" EstimatedSize $0

  ; The shortcuts start here. The browser inherits the folder, and would keep one of ours from being removed.
  SetOutPath "$LOCALAPPDATA"
  Delete "$SMPROGRAMS\Trikon\Trikon*.lnk"
  CreateDirectory "$SMPROGRAMS\Trikon"
  !define LOOK '"$INSTDIR\trikon.ico" 0 SW_SHOWNORMAL "" "$(Purpose)"'
  CreateShortcut "$DESKTOP\Trikon.lnk" "${PROGRAM}\pythonw.exe" "${LAUNCHER}" ${LOOK}
  CreateShortcut "$SMPROGRAMS\Trikon\Trikon.lnk" "${PROGRAM}\pythonw.exe" "${LAUNCHER}" ${LOOK}
  CreateShortcut "$SMPROGRAMS\Trikon\$(ResetPassword).lnk" "${PROGRAM}\pythonw.exe" "${LAUNCHER} --reset-password" ${LOOK}
  RMDir /r "${PROGRAM}.old"
  ; Return would leave the progress bar short of its end.
  Goto done

put_back:
  Rename "${PROGRAM}.old" "${PROGRAM}"
unchanged:
  RMDir /r "${PROGRAM}.new"
  Abort "$(NothingChanged)"
done:
SectionEnd

Section Uninstall
  SetDetailsPrint textonly
  SetOutPath "$LOCALAPPDATA"
  !insertmacro SetProgramAside unchanged
  Delete "$DESKTOP\Trikon.lnk"
  Delete "$SMPROGRAMS\Trikon\Trikon*.lnk"
  RMDir "$SMPROGRAMS\Trikon"
  ; Only what the installer made, in case someone has kept a backup in this folder.
  RMDir /r "${PROGRAM}.old"
  RMDir /r "${PROGRAM}.new"
  Delete "$INSTDIR\trikon.ico"
  Delete "$INSTDIR\trikon.cmd"
  Delete "$INSTDIR\Licences.txt"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
  Goto done

unchanged:
  Abort "$(NothingChanged)"
done:
SectionEnd
