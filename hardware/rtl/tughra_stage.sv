// A rank of pipeline registers that a build may leave out.
module tughra_stage #(
    parameter int Width   = 1,
    parameter bit Present = 1
) (
    input  logic             clk_i,
    input  logic [Width-1:0] data_i,
    output logic [Width-1:0] data_o
);

  if (Present) begin : gen_register
    always_ff @(posedge clk_i) data_o <= data_i;
  end else begin : gen_wire
    logic unused_clk;
    assign unused_clk = clk_i;
    assign data_o = data_i;
  end

endmodule
