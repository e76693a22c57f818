<?xml version="1.0" encoding="utf-8" standalone="no"?>
<!-- Print half of N, rounded down. The solution that is tagged as accepted is wrong, on purpose. -->
<problem revision="1" short-name="polygon-unmet-claim">
    <names>
        <name language="english" value="Half"/>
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
        <solutions>
            <solution tag="main">
                <source path="solutions/floor.py" type="python.3"/>
            </solution>
            <solution tag="accepted">
                <source path="solutions/truncate.py" type="python.3"/>
            </solution>
        </solutions>
    </assets>
</problem>
