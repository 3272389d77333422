// Turns [base]B - [r]R ± [key]A into doublings and additions, one in each cycle and the last one first.
// The base point's scalar is cut in two, so four interleaved non-adjacent forms share at most 127 doublings.
module tughra_recoder
  import tughra_pkg::*;
  import tughra_program_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input logic         start_i,
    input logic [252:0] base_scalar_i,
    input half_t        r_scalar_i,
    input half_t        key_scalar_i,
    input logic         subtract_key_i,

    // Done comes in the cycle after the last step.
    output logic          valid_o,
    output step_address_t address_o,
    output step_t         step_o,
    output logic          done_o
);

  // The key, R, and the base point's low and high halves.
  localparam int Lanes = 4;

  half_t scalars[Lanes];
  assign scalars = '{key_scalar_i, r_scalar_i, half_t'(base_scalar_i[HalfBits-1:0]), base_scalar_i[252:HalfBits]};

  logic running_q, subtract_key_q;
  logic [Lanes-1:0] has_digit, empty, taken;
  step_t additions[Lanes];
  // The lowest lane that has a digit.
  assign taken = has_digit & -has_digit;

  for (genvar lane = 0; lane < Lanes; lane++) begin : gen_lane
    localparam int Window = lane < 2 ? PointWindow : BaseWindow;
    logic negative;
    logic [Window-3:0] entry;

    tughra_naf #(.Window(Window)) u_naf (
        .clk_i,
        .load_i(start_i),
        .scalar_i(scalars[lane]),
        .take_i(running_q && taken[lane]),
        .shift_i(running_q && has_digit == '0),
        .has_digit_o(has_digit[lane]),
        .negative_o(negative),
        .entry_o(entry),
        .empty_o(empty[lane])
    );

    assign additions[lane] = '{
            operation: lane < 2 ? OperationAddEntry : OperationAddBase,
            negative: negative ^ (lane == 0 ? subtract_key_q : lane == 1),
            with_t: 1'b0,
            entry: (BaseWindow - 1)'({1'(lane % 2), entry})
        };
  end

  step_t next;
  always_comb begin
    next = '{operation: OperationDouble, default: '0};
    for (int lane = 0; lane < Lanes; lane++) if (taken[lane]) next = additions[lane];
    // The step that was written before this one is the one that runs after it.
    next.with_t = step_o.operation inside {OperationAddEntry, OperationAddBase};
  end

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      step_o <= '{operation: OperationFinish, default: '0};
      address_o <= '0;
      subtract_key_q <= subtract_key_i;
    end else if (running_q) begin
      step_o <= next;
      address_o <= address_o + 1'b1;
    end
    running_q <= rst_ni && (start_i || running_q && !(&empty));
    done_o <= rst_ni && running_q && &empty;
  end

  assign valid_o = running_q;

endmodule
