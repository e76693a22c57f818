<?xml version="1.0" encoding="utf-8" standalone="no"?>
<!-- Print the place of any largest number. As in a standard package, only manual inputs are stored. -->
<problem revision="1" short-name="polygon-generated-tests">
    <names>
        <name language="english" value="Place of a maximum"/>
    </names>
    <judging input-file="" output-file="" run-count="1">
        <testset name="tests">
            <time-limit>2000</time-limit>
            <memory-limit>268435456</memory-limit>
            <test-count>5</test-count>
            <input-path-pattern>tests/%02d</input-path-pattern>
            <answer-path-pattern>tests/%02d.a</answer-path-pattern>
            <tests>
                <test method="manual" sample="true"/>
                <test cmd="gen 1 1 100" method="generated"/>
                <test cmd="gen 50 1 100" method="generated"/>
                <test cmd="gen 20 7 7" method="generated"/>
                <test cmd="gen 50 -100 -1" method="generated"/>
            </tests>
        </testset>
    </judging>
    <files>
        <resources>
            <file path="files/testlib.h" type="h.g++"/>
        </resources>
        <executables>
            <executable>
                <source path="files/gen.cpp" type="cpp.g++17"/>
            </executable>
        </executables>
    </files>
    <assets>
        <checker type="testlib">
            <source path="files/check.cpp" type="cpp.g++17"/>
        </checker>
        <validators>
            <validator>
                <source path="files/validate.cpp" type="cpp.g++17"/>
                <testset>
                    <test-count>2</test-count>
                    <input-path-pattern>files/tests/validator-tests/%02d</input-path-pattern>
                    <tests>
                        <test verdict="valid"/>
                        <test verdict="invalid"/>
                    </tests>
                </testset>
            </validator>
        </validators>
        <solutions>
            <solution tag="main">
                <source path="solutions/first.py" type="python.3"/>
            </solution>
            <solution tag="accepted">
                <source path="solutions/last.py" type="python.3"/>
            </solution>
            <solution tag="wrong-answer">
                <source path="solutions/from_zero.py" type="python.3"/>
            </solution>
        </solutions>
    </assets>
</problem>
