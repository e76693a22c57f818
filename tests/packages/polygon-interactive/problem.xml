<?xml version="1.0" encoding="utf-8" standalone="no"?>
<!-- Guess a number from 1 to 100. The interactor counts the tries, and the checker allows 7. -->
<problem revision="1" short-name="polygon-interactive">
    <names>
        <name language="english" value="Guess"/>
    </names>
    <judging input-file="" output-file="" run-count="1">
        <testset name="tests">
            <time-limit>2000</time-limit>
            <memory-limit>268435456</memory-limit>
            <test-count>3</test-count>
            <input-path-pattern>tests/%02d</input-path-pattern>
            <answer-path-pattern>tests/%02d.a</answer-path-pattern>
            <tests>
                <test method="manual"/>
                <test method="manual"/>
                <test method="manual"/>
            </tests>
        </testset>
    </judging>
    <files>
        <resources>
            <file path="files/testlib.h" type="h.g++"/>
        </resources>
    </files>
    <assets>
        <checker type="testlib">
            <source path="files/check.cpp" type="cpp.g++17"/>
        </checker>
        <interactor>
            <source path="files/interactor.cpp" type="cpp.g++17"/>
        </interactor>
        <solutions>
            <solution tag="main">
                <source path="solutions/halve.py" type="python.3"/>
            </solution>
            <solution tag="wrong-answer">
                <source path="solutions/count_up.py" type="python.3"/>
            </solution>
        </solutions>
    </assets>
</problem>
